import { hash } from 'node:crypto';

/** An entry is three numbers: 64 bits of the link's hash, and 32 of its URL's. All zeros is a free place. */
const WIDTH = 3;

/** The links that a dry run would have stored, in about 25 bytes each, where a Map would take 200. */
export class SeenLinks {
  private table = new Uint32Array(WIDTH * 1_024);
  private size = 0;

  compare(id: string, url: string): 'new' | 'same' | 'different' {
    const at = this.placeOf(...wordsOf(id));
    if (this.table[at] === 0) return 'new';
    return this.table[at + 2] === wordsOf(url)[1] ? 'same' : 'different';
  }

  add(id: string, url: string): void {
    if (++this.size * WIDTH > this.table.length * 0.75) this.grow();
    const words = wordsOf(id);
    this.table.set([...words, wordsOf(url)[1]], this.placeOf(...words));
  }

  private placeOf(first: number, second: number): number {
    let at = (second % (this.table.length / WIDTH)) * WIDTH;
    while (this.table[at] !== 0 && (this.table[at] !== first || this.table[at + 1] !== second)) {
      at = (at + WIDTH) % this.table.length;
    }
    return at;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += WIDTH) {
      if (old[at] === 0) continue;
      const place = this.placeOf(old[at]!, old[at + 1]!);
      for (let word = 0; word < WIDTH; word++) this.table[place + word] = old[at + word]!;
    }
  }
}

function wordsOf(text: string): [number, number] {
  const digest = hash('sha1', text);
  return [parseInt(digest.slice(0, 8), 16) || 1, parseInt(digest.slice(8, 16), 16)];
}
