import { Refusal } from '@keywell/errors';
import { MAX_LEASE_KEYS } from '@keywell/kgs-proto';
import { closed } from './replicas.js';

/** A batch is sized to last this long at the recent rate, and the next is fetched while half is left. */
const HORIZON_MS = 20_000;
const MIN_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 1_000;

interface Waiter {
  count: number;
  resolve: (keys: string[]) => void;
  reject: (error: unknown) => void;
}

type State =
  { name: 'idle' | 'fetching' | 'closed' } | { name: 'backing off'; timer: NodeJS.Timeout; failure: unknown };

/**
 * Keys fetched ahead of demand, with one request in flight.
 *
 * Holds at most 150,000 keys beyond what callers are waiting for. When it is empty callers wait for the
 * fetch, and share its failure. Keys still here at a close or crash are wasted, never repeated.
 */
export class KeyBuffer {
  private keys: string[] = [];
  private readonly waiters: Waiter[] = [];
  private waitingFor = 0;
  private state: State = { name: 'idle' };
  private backoffMs = MIN_BACKOFF_MS;
  private batch: number;
  private taken = 0;
  private takenSince = performance.now();

  constructor(
    private readonly lease: (count: number) => Promise<string[]>,
    private readonly minBatch: number,
  ) {
    this.batch = minBatch;
  }

  get size(): number {
    return this.keys.length;
  }

  /** A key, if one can be had without waiting. */
  takeNow(): string | undefined {
    if (this.waiters.length > 0 || this.keys.length === 0) return undefined;
    const key = this.keys.pop();
    this.taken++;
    this.prefetch();
    return key;
  }

  /** All of them or none, in the order that callers came. */
  takeMany(count: number): Promise<string[]> {
    return new Promise((resolve, reject) => {
      this.waiters.push({ count, resolve, reject });
      this.waitingFor += count;
      this.serve();
      if (this.state.name === 'closed') this.failWaiters(closed());
      // Callers fail fast while the KGS is away, but a refusal of one size says nothing about another.
      if (this.state.name === 'backing off' && this.waiters.length > 0) {
        if (isOutage(this.state.failure)) this.failWaiters(this.state.failure);
        else this.become({ name: 'idle' });
      }
      this.prefetch();
    });
  }

  prefetch(): void {
    if (this.state.name === 'idle' && this.keys.length - this.waitingFor < this.batch / 2) void this.fetch();
  }

  close(): void {
    this.become({ name: 'closed' });
    this.keys = [];
    this.failWaiters(closed());
  }

  private async fetch(): Promise<void> {
    this.become({ name: 'fetching' });
    try {
      const fetched = await this.leaseUpTo(
        Math.min(this.shortfall(this.waitingFor) + this.resizeBatch(), MAX_LEASE_KEYS),
      );
      if (this.state.name === 'closed') return;
      // Keys are taken from the end, so the older ones go first.
      this.keys = fetched.concat(this.keys);
      this.backoffMs = MIN_BACKOFF_MS;
      this.become({ name: 'idle' });
      this.serve();
    } catch (failure) {
      if (this.state.name === 'closed') return;
      this.backOff(failure);
    }
    this.prefetch();
  }

  // Near the end of a pool or of the client's rate, a smaller batch may still be granted.
  private async leaseUpTo(count: number): Promise<string[]> {
    try {
      return await this.lease(count);
    } catch (error) {
      const needed = this.shortfall(this.waiters[0]?.count ?? 0);
      if (!(error instanceof Refusal && error.kind === 'exhausted') || needed === 0 || count <= needed)
        throw error;
      return this.leaseUpTo(Math.max(needed, Math.floor(count / 2)));
    }
  }

  private shortfall(count: number): number {
    return Math.max(count - this.keys.length, 0);
  }

  // Grows at most fourfold at a time, so that a short burst doesn't waste 100,000 keys.
  private resizeBatch(): number {
    const now = performance.now();
    const forHorizon = Math.ceil((this.taken * HORIZON_MS) / Math.max(now - this.takenSince, 1));
    this.batch = Math.min(Math.max(Math.min(forHorizon, this.batch * 4), this.minBatch), MAX_LEASE_KEYS);
    this.taken = 0;
    this.takenSince = now;
    return this.batch;
  }

  private backOff(failure: unknown): void {
    const retry = (): void => {
      this.become({ name: 'idle' });
      this.prefetch();
    };
    this.become({
      name: 'backing off',
      failure,
      timer: setTimeout(retry, this.backoffMs * (0.5 + Math.random() / 2)).unref(),
    });
    this.backoffMs = Math.min(this.backoffMs * 2, MAX_BACKOFF_MS);
    this.failWaiters(failure);
  }

  private serve(): void {
    let served = 0;
    for (const { count, resolve } of this.waiters) {
      if (count > this.keys.length) break;
      resolve(this.keys.splice(this.keys.length - count));
      this.waitingFor -= count;
      this.taken += count;
      served++;
    }
    this.waiters.splice(0, served);
  }

  // Those that queued behind a larger request are still served, if the keys are here.
  private failWaiters(failure: unknown): void {
    for (const { count, resolve, reject } of this.waiters.splice(0)) {
      if (count <= this.keys.length) resolve(this.keys.splice(this.keys.length - count));
      else reject(failure);
    }
    this.waitingFor = 0;
  }

  private become(state: State): void {
    if (this.state.name === 'backing off') clearTimeout(this.state.timer);
    this.state = state;
  }
}

function isOutage(failure: unknown): boolean {
  return failure instanceof Refusal && failure.kind === 'unavailable';
}
