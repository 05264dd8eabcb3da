import { Injectable } from '@nestjs/common';
import { keyOf, type LinkRecord } from '../link-record.js';
import type { Target } from './target.js';

/** Up to twice this many changed links are remembered. */
export const GENERATION = 100_000;

const LAG_MS = 6_000;

export type Change = Pick<LinkRecord, 'code' | 'domain_id' | 'version'>;

/** When a link was read. */
export interface Reading {
  era: string;
  /** Every transaction with a lower id had ended. */
  asOf: number;
}

/**
 * Tells whether a copy of a link, from Redis or a replica, is still true. It is if it was read in this era,
 * this instance knows every change made since, and none of them has a higher version.
 *
 * Past its bound it forgets the oldest changes, and with them stops believing the oldest copies.
 */
@Injectable()
export class KnownChanges {
  /** Another after each restart, failover or restore of the primary, as any of them may have lost changes. */
  era = '';
  /** Every change by a transaction with this id or a higher one is known. */
  horizon = Infinity;
  private recent = new Map<string, number>();
  private older = new Map<string, number>();
  private olderEndAt = 0;
  private progress: { at: number; next: number }[] = [];

  /** Returns the changes that were news. */
  note(changes: Change[]): Change[] {
    return changes.filter((change) => {
      const key = keyOf(change);
      const known = this.versionOf(key);
      this.recent.set(key, Math.max(known, change.version));
      return change.version > known;
    });
  }

  /** The log has been read up to the transaction `next`. */
  reach(next: number): void {
    const now = Date.now();
    this.progress = [...this.progress.filter(({ at }) => now - at < LAG_MS), { at: now, next }];
    if (this.recent.size < GENERATION) return;
    this.horizon = Math.max(this.horizon, this.olderEndAt);
    [this.older, this.recent, this.olderEndAt] = [this.recent, new Map<string, number>(), next];
  }

  clear(): void {
    this.recent.clear();
    this.older.clear();
    this.horizon = Infinity;
    this.olderEndAt = 0;
    this.progress = [];
  }

  /** Whether a database that has yet to hear of the transaction `next` is over 5 s behind. */
  lags(next: number): boolean {
    const [oldest] = this.progress;
    return oldest !== undefined && next < oldest.next && Date.now() - oldest.at > LAG_MS - 1_000;
  }

  covers({ era, asOf }: Reading): boolean {
    return era === this.era && asOf >= this.horizon;
  }

  isLatest({ key, version }: Target): boolean {
    return version >= this.versionOf(key);
  }

  private versionOf(key: string): number {
    return this.recent.get(key) ?? this.older.get(key) ?? 0;
  }
}
