import fc from 'fast-check';
import { keyNumbered } from '../../../../test/support/key-oracle.js';
import { OFFENSIVE_WORDS } from '../words/built-in-words.js';
import { chooseAlphabet } from './alphabet.js';
import { Ff1 } from './ff1.js';
import { KeySpace } from './key-space.js';

const NIST_KEY = Buffer.from('2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94', 'hex');
const BASE62 = chooseAlphabet('base62', 7);
const VISIBLE_ASCII = String.fromCharCode(...Array.from({ length: 94 }, (_, i) => 33 + i));

const isAllowed = (alphabet, length) => {
  try {
    return !!chooseAlphabet(alphabet, length);
  } catch {
    return false;
  }
};

// Every radix, and often at its longest, where the arithmetic is closest to losing precision.
const pools = fc.integer({ min: 2, max: 94 }).chain((radix) => {
  const alphabet = VISIBLE_ASCII.slice(0, radix);
  const lengths = Array.from({ length: 100 }, (_, i) => i).filter((length) => isAllowed(alphabet, length));
  return fc.record({
    alphabet: fc.constant(alphabet),
    length: fc.oneof(fc.constantFrom(...lengths), fc.constant(lengths.at(-1))),
    secret: fc.uint8Array({ minLength: 32, maxLength: 32 }).map((bytes) => Buffer.from(bytes)),
  });
});

// NIST's samples 1, 4 and 7: the ones without a tweak.
it.each([
  [16, 2433477484],
  [24, 2830668132],
  [32, 6657667009],
])("gives NIST's FF1 sample for a %i-byte key", (bytes, ciphertext) => {
  const cipher = new Ff1(NIST_KEY.subarray(0, bytes), 10, 10);
  const halves = [Float64Array.of(1234), Float64Array.of(56789)];
  cipher.encrypt(halves);
  expect(halves[0][0] * 100_000 + halves[1][0]).toBe(ciphertext);
  cipher.decrypt(halves);
  expect([halves[0][0], halves[1][0]]).toEqual([1234, 56789]);
});

it('agrees with @noble/ciphers, both ways, for any alphabet, length and place in the pool', () => {
  const places = fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 1, noNaN: true }));
  const agrees = fc.property(pools, places, (pool, place) => {
    const space = new KeySpace(pool.alphabet, pool.length, pool.secret);
    const block = space.generate(Math.floor((place * (space.capacity - 1)) / 1_000) * 1_000);
    const keys = space.split(block.keys);
    const numbers = space.numbersOf(keys);
    expect(
      numbers.every((number, i) => number > (numbers[i - 1] ?? block.first - 1) && number < block.next),
    ).toBe(true);
    for (const i of [0, keys.length >> 1, keys.length - 1])
      expect(keys[i]).toBe(keyNumbered(pool, numbers[i]));
  });
  fc.assert(agrees, { seed: 1, numRuns: 150 });
});

it('never changes which key has which number', () => {
  const space = new KeySpace(BASE62, 7, NIST_KEY);
  expect(space.generate(0).keys.slice(0, 21)).toBe('WaS0nejxlwitLW7g6hvHv');
  expect(space.generate(3_521_614_606_000).keys.slice(-7)).toBe('j14E0ZL');
});

it('gives no number to a string that the pool could never issue', () => {
  const pool = { alphabet: BASE62, length: 14, secret: NIST_KEY };
  const space = new KeySpace(BASE62, 14, NIST_KEY);
  const last = Number.MAX_SAFE_INTEGER - 1;
  const strings = [
    keyNumbered(pool, last),
    keyNumbered(pool, 2n ** 53n),
    'short',
    'with-a-hyphen1',
    'é'.repeat(14),
  ];
  expect(space.numbersOf(strings)).toEqual([last, null, null, null, null]);
});

it('drops exactly the keys that are a reserved name or contain an offensive word, in any letter case', () => {
  const space = new KeySpace('aADimNsS', 7, NIST_KEY);
  const offensive = new RegExp(OFFENSIVE_WORDS.join('|'), 'i');
  const expected = Array.from({ length: 1_000 }, (_, i) =>
    keyNumbered({ alphabet: 'aADimNsS', length: 7, secret: NIST_KEY }, i),
  );
  const kept = space.split(space.generate(0).keys);
  expect(kept).toEqual(expected.filter((key) => !offensive.test(key)));
  expect(kept.length).toBeLessThan(1_000);

  const base62 = new KeySpace(BASE62, 7, NIST_KEY);
  expect(['HealthZ', 'xxFUCKx', 'xxxxsEx', 'health1'].map((key) => base62.drops(key))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
