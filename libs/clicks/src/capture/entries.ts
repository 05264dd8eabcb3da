import { entry, writeTally } from '../tally.js';

/** Numbers the entries of one batch, so that counting a click makes and hashes no text. */
export class Entries {
  private readonly numbers = new Map<string, Map<string | number, number>>();
  private readonly keys: string[] = [];
  /** All zero between calls of `tally`. */
  private readonly counts: number[] = [];

  /** For people. The next number is the same entry for bots. */
  numberOf(kind: string, name: string | number): number {
    let ofKind = this.numbers.get(kind);
    if (!ofKind) this.numbers.set(kind, (ofKind = new Map<string | number, number>()));
    let number = ofKind.get(name);
    if (number === undefined) {
      ofKind.set(name, (number = this.keys.length));
      this.keys.push(entry(kind, name, false), entry(kind, name, true));
      this.counts.push(0, 0);
    }
    return number;
  }

  tally(numbers: number[]): string {
    const { keys, counts } = this;
    const distinct = numbers.filter((number) => counts[number]!++ === 0);
    const tally = writeTally(distinct.map((number) => [keys[number]!, counts[number]!]));
    for (const number of distinct) counts[number] = 0;
    return tally;
  }
}
