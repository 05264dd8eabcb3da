import { OFFENSIVE_WORDS, RESERVED_NAMES } from './built-in-words.js';

const OFFENSIVE = new RegExp(OFFENSIVE_WORDS.join('|'));

// Three characters in 15 bits. A letter's low five bits are the same in both cases.
const TRIGRAM_MASK = 2 ** 15 - 1;
const shiftIn = (trigram: number, byte: number): number => ((trigram << 5) | (byte & 31)) & TRIGRAM_MASK;

/**
 * Drops generated keys that are a reserved name or contain an offensive word, in any letter case. It runs
 * millions of times a second, so only a key with the first three letters of such a word gets a close look.
 */
export class GeneratedKeyFilter {
  private readonly openings = new Uint8Array(TRIGRAM_MASK + 1);

  constructor(private readonly length: number) {
    const names = [...RESERVED_NAMES].filter((name) => name.length === length);
    for (const word of [...OFFENSIVE_WORDS, ...names]) {
      this.openings[Buffer.from(word.slice(0, 3)).reduce(shiftIn, 0)] = 1;
    }
  }

  /** Judges the key that begins at `start`. */
  drops(text: Buffer, start: number): boolean {
    const end = start + this.length;
    for (let at = start, trigram = 0; at < end; at++) {
      trigram = shiftIn(trigram, text[at]!);
      if (this.openings[trigram] === 0) continue;
      const key = text.toString('latin1', start, end).toLowerCase();
      return OFFENSIVE.test(key) || RESERVED_NAMES.has(key);
    }
    return false;
  }
}
