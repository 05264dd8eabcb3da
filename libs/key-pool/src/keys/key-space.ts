import { GeneratedKeyFilter } from '../words/generated-key-filter.js';
import { Ff1, type Halves } from './ff1.js';

export const BLOCK_SIZE = 1_000;

/** The keys numbered from `first` up to `next`, joined, less those that the word filter dropped. */
export interface Block {
  first: number;
  next: number;
  keys: string;
}

export function roundUpToBlock(count: number): number {
  return Math.ceil(count / BLOCK_SIZE) * BLOCK_SIZE;
}

export function capacityOf(alphabet: string, length: number): number {
  return Math.min(Number(BigInt(alphabet.length) ** BigInt(length)), Number.MAX_SAFE_INTEGER);
}

/** A pool's keys in their secret order. Key number i is FF1 of i, so no two are the same. */
export class KeySpace {
  readonly capacity: number;
  private readonly cipher: Ff1;
  private readonly filter: GeneratedKeyFilter;
  private readonly characters: Buffer;
  private readonly leftLength: number;

  constructor(
    private readonly alphabet: string,
    readonly length: number,
    secret: Buffer,
  ) {
    this.capacity = capacityOf(alphabet, length);
    this.cipher = new Ff1(secret, alphabet.length, length);
    this.filter = new GeneratedKeyFilter(length);
    this.characters = Buffer.from(alphabet);
    this.leftLength = Math.floor(length / 2);
  }

  blockEnd(first: number): number {
    return Math.min(first + BLOCK_SIZE, this.capacity);
  }

  generate(first: number): Block {
    const next = this.blockEnd(first);
    const count = next - first;
    const { rightSize } = this.cipher;
    const [left, right]: Halves = [new Float64Array(count), new Float64Array(count)];
    left[0] = Math.floor((first - (first % rightSize)) / rightSize);
    right[0] = first % rightSize;
    for (let i = 1; i < count; i++) {
      const carries = right[i - 1]! + 1 === rightSize;
      left[i] = left[i - 1]! + (carries ? 1 : 0);
      right[i] = carries ? 0 : right[i - 1]! + 1;
    }
    this.cipher.encrypt([left, right]);

    const text = Buffer.allocUnsafe(count * this.length);
    let end = 0;
    for (let i = 0; i < count; i++) {
      this.spell(left[i]!, text, end, end + this.leftLength);
      this.spell(right[i]!, text, end + this.leftLength, end + this.length);
      if (!this.filter.drops(text, end)) end += this.length;
    }
    return { first, next, keys: text.toString('latin1', 0, end) };
  }

  split(joined: string): string[] {
    const keys = new Array<string>(joined.length / this.length);
    for (let i = 0; i < keys.length; i++) keys[i] = joined.slice(i * this.length, (i + 1) * this.length);
    return keys;
  }

  /** Each key's number, or null for a string that is not among the pool's keys. */
  numbersOf(keys: string[]): (number | null)[] {
    const left = Float64Array.from(keys, (key) => this.read(key.slice(0, this.leftLength)));
    const right = Float64Array.from(keys, (key) => this.read(key.slice(this.leftLength)));
    this.cipher.decrypt([left, right]);
    return keys.map((key, i) => {
      // A foreign character has made this NaN. Past 2^53 it is inexact, but no less than the capacity.
      const number = left[i]! * this.cipher.rightSize + right[i]!;
      return key.length === this.length && number < this.capacity ? number : null;
    });
  }

  /** Whether the word filter drops this key of the pool. */
  drops(key: string): boolean {
    return this.filter.drops(Buffer.from(key), 0);
  }

  private spell(value: number, text: Buffer, start: number, end: number): void {
    const radix = this.characters.length;
    for (let at = end - 1; at >= start; at--) {
      const rest = Math.floor(value / radix);
      text[at] = this.characters[value - rest * radix]!;
      value = rest;
    }
  }

  private read(digits: string): number {
    let value = 0;
    for (const character of digits) {
      const digit = this.alphabet.indexOf(character);
      if (digit < 0) return NaN;
      value = value * this.alphabet.length + digit;
    }
    return value;
  }
}
