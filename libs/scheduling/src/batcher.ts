import { setImmediate as nextTurn } from 'node:timers/promises';
import { Refusal } from '@keywell/errors';

const MAX_WAITING = 100_000;

interface Waiter<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface BatchLimits<Item> {
  /** The most that a batch may weigh, unless it is a single item. */
  maxWeight: number;
  weigh?: (item: Item) => number;
  /** How many batches may run at once. */
  lanes?: number;
}

/**
 * Lets concurrent callers share one round trip: what arrives while a batch runs forms the next one, so a
 * lone caller waits for nobody. `run` answers in order, with an Error for an item that fails alone.
 *
 * Holds up to 100,000 items and refuses more. A crash loses only calls that were never answered.
 */
export class Batcher<Item, Result> {
  private readonly waiting: Waiter<Item, Result>[] = [];
  private busyLanes = 0;
  private scheduled = false;

  constructor(
    private readonly run: (items: Item[]) => Promise<(Result | Error)[]>,
    private readonly limits: BatchLimits<Item>,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.waiting.length >= MAX_WAITING) {
        throw new Refusal('unavailable', 'overloaded', 'Too many requests are waiting for the database');
      }
      this.waiting.push({ item, resolve, reject });
      this.schedule();
    });
  }

  // Waits for the end of this turn of the event loop, to gather every request that it reads.
  private schedule(): void {
    if (this.scheduled || this.waiting.length === 0 || this.busyLanes >= (this.limits.lanes ?? 1)) return;
    this.scheduled = true;
    setImmediate(() => void this.runNext());
  }

  private async runNext(): Promise<void> {
    const batch = this.takeBatch();
    this.scheduled = false;
    this.busyLanes++;
    this.schedule();
    const items = batch.map((waiter) => waiter.item);
    const results = await this.run(items).catch((error: Error) => items.map(() => error));
    this.busyLanes--;
    // The next batch sets off first, so that the database works while these callers are answered.
    if (this.waiting.length > 0 && !this.scheduled) {
      void this.runNext();
      await nextTurn();
    }
    results.forEach((result, i) =>
      result instanceof Error ? batch[i]!.reject(result) : batch[i]!.resolve(result),
    );
  }

  private takeBatch(): Waiter<Item, Result>[] {
    const { maxWeight, weigh } = this.limits;
    let weight = 0;
    const excess = this.waiting.findIndex(
      ({ item }, i) => (weight += weigh?.(item) ?? 1) > maxWeight && i > 0,
    );
    return this.waiting.splice(0, excess < 0 ? Infinity : excess);
  }
}
