/**
 * Keys that are leased to a client and that this replica has yet to hand over: less than one block between
 * requests. They are wasted when the replica stops.
 */
export class Stock {
  private keys: string[] = [];
  private checkedAgainst?: ReadonlySet<string>;

  constructor(readonly client: string) {}

  get size(): number {
    return this.keys.length;
  }

  add(...lists: string[][]): void {
    this.keys = this.keys.concat(...lists);
    this.checkedAgainst = undefined;
  }

  take(count: number): string[] {
    return this.keys.splice(0, count);
  }

  moveToCopy(): Stock {
    const copy = new Stock(this.client);
    copy.add(this.take(this.size));
    return copy;
  }

  /** Drops the keys that were reserved after they were leased. */
  leaveOut(words: ReadonlySet<string>): void {
    if (words !== this.checkedAgainst) this.keys = withoutWords(this.keys, words);
    this.checkedAgainst = words;
  }
}

export function withoutWords(keys: string[], words: ReadonlySet<string>): string[] {
  return words.size === 0 ? keys : keys.filter((key) => !words.has(key.toLowerCase()));
}
