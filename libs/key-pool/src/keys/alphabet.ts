import { Refusal } from '@keywell/errors';
import { MAX_HALF_SIZE } from './ff1.js';

const MIN_KEY_SPACE = 1_000_000;

const NAMED = new Map([
  ['base62', '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'],
  ['base58', '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'],
  ['base36', '0123456789abcdefghijklmnopqrstuvwxyz'],
  ['crockford32', '0123456789ABCDEFGHJKMNPQRSTVWXYZ'],
  ['digits', '0123456789'],
]);

/** The characters of a new pool, from an alphabet's name or the characters themselves. */
export function chooseAlphabet(nameOrCharacters: string, length: number): string {
  const characters = NAMED.get(nameOrCharacters || 'base62') ?? checkCharacters(nameOrCharacters);
  const radix = characters.length;
  const lengths = Array.from({ length: 100 }, (_, candidate) => candidate).filter(
    (candidate) => radix ** candidate >= MIN_KEY_SPACE && radix ** Math.ceil(candidate / 2) <= MAX_HALF_SIZE,
  );
  if (lengths.includes(length)) return characters;
  const reason =
    length < lengths[0]! ? `FF1 needs at least a million possible keys` : `${length} is too long`;
  const range = `with ${radix} characters, length must be ${lengths[0]} to ${lengths.at(-1)}`;
  throw new Refusal('invalid', 'length_invalid', `${reason}: ${range}`);
}

function checkCharacters(characters: string): string {
  const refuse = (message: string): never => {
    throw new Refusal('invalid', 'alphabet_invalid', `alphabet: ${message}`);
  };
  // Taken as characters, "base64" would make a pool of six for good.
  if (
    /^(base|crockford|digit|hex|numeric|number|alnum|lower|upper|binary|octal|decimal)s?[\d_-]*(url)?$|a-[fz]|0-9/i.test(
      characters,
    )
  ) {
    refuse(
      `"${characters}" is not a known name, and ranges are not expanded. Use ${[...NAMED.keys()].join(', ')} or the characters themselves`,
    );
  }
  const foreign = /[^!-~]/u.exec(characters);
  if (foreign) refuse(`${JSON.stringify(foreign[0])} is not a visible ASCII character`);
  const repeated = /(.).*\1/.exec(characters);
  if (repeated) refuse(`"${repeated[1]}" is repeated`);
  if (characters.length < 2) refuse('needs at least two characters');
  return characters;
}
