import { columnsOf, type Session } from '@keywell/database';
import { BLOCK_SIZE, roundUpToBlock } from '../keys/key-space.js';
import type { KnownPool } from '../pools/pool-catalog.js';
import type { PoolRecord } from '../pools/pool-record.js';
import { recentKeys } from '../pools/pool-status.js';
import { withoutWords, type Stock } from './stock.js';

// A statement of its own, after the one that took the pool's lock: only then does it see a claim that
// committed while this lease waited.
const READ = `
  SELECT first AS number, keys AS text, false AS claimed FROM kgs.unused_keys WHERE pool_id = $1 AND first >= $2 AND first < $3
  UNION ALL
  SELECT number, key, true FROM kgs.claims WHERE pool_id = $1 AND number >= $2 AND number < $3`;

const MOVE = `
  WITH removed AS (DELETE FROM kgs.unused_keys WHERE pool_id = $1 AND first >= $2 AND first < $3)
  INSERT INTO kgs.used_keys (pool_id, first, next, client) SELECT $1, * FROM unnest($4::bigint[], $5::bigint[], $6::text[])`;

interface Candidate {
  next: number;
  keys: string[];
  /** How many of the pool's unused keys the block holds: none if it was generated on the spot. */
  unused: number;
  dropped: number;
}

/** Moves a pool's next blocks from `unused_keys` to `used_keys`, in one transaction under the pool's lock. */
export class BlockLease {
  /** The blocks from `pool.leased_to` up to `readTo`. */
  private readonly ahead: Candidate[] = [];
  private readTo: number;
  private readonly ranges: { first: number; next: number; client: string }[] = [];

  constructor(
    private readonly transaction: Session,
    private readonly pool: PoolRecord,
    private readonly known: KnownPool,
  ) {
    this.readTo = pool.leased_to;
  }

  /** Reads blocks for about `count` more keys, and generates those that the pool has not stored. */
  async readAhead(count: number): Promise<void> {
    const { space, words } = this.known;
    // The margin is for dropped keys, and saves a second read.
    const end = Math.min(this.readTo + roundUpToBlock(count * 1.01), space.capacity);
    const rows = await this.transaction.query<{ number: number; text: string; claimed: boolean }>(READ, [
      this.pool.id,
      this.readTo,
      end,
    ]);
    const stored = new Map(rows.filter((row) => !row.claimed).map((row) => [row.number, row.text]));
    const claims = rows.filter((row) => row.claimed);
    const claimedKeys = new Set(claims.map((claim) => claim.text));
    const blocksWithClaims = new Set(claims.map(({ number }) => number - (number % BLOCK_SIZE)));

    for (let first = this.readTo; first < end; first += BLOCK_SIZE) {
      const next = space.blockEnd(first);
      const all = space.split(stored.get(first) ?? space.generate(first).keys);
      const allowed = withoutWords(all, words);
      this.ahead.push({
        next,
        keys: blocksWithClaims.has(first) ? allowed.filter((key) => !claimedKeys.has(key)) : allowed,
        unused: stored.has(first) ? all.length : 0,
        dropped: next - first - allowed.length,
      });
    }
    this.readTo = end;
  }

  /** Leases blocks until `stock` has `count` keys. If the pool can't do that, leases none and returns how many it could. */
  async fill(stock: Stock, count: number): Promise<number | undefined> {
    let found = stock.size;
    let blocks = 0;
    for (; found < count; blocks++) {
      if (blocks === this.ahead.length) {
        if (this.readTo === this.pool.capacity) return found;
        await this.readAhead(count - found);
      }
      found += this.ahead[blocks]!.keys.length;
    }
    if (blocks > 0) this.give(stock, this.ahead.splice(0, blocks));
    return undefined;
  }

  async record(): Promise<void> {
    const { pool, ranges } = this;
    if (ranges.length === 0) return;
    await this.transaction.query(MOVE, [
      pool.id,
      ranges[0]!.first,
      pool.leased_to,
      ...columnsOf(ranges, 'first', 'next', 'client'),
    ]);
    pool.generated_to = Math.max(pool.generated_to, pool.leased_to);
    pool.recent_keys = recentKeys(pool) + (pool.leased_to - ranges[0]!.first);
    pool.leased_at = new Date();
  }

  private give(stock: Stock, blocks: Candidate[]): void {
    const { pool, ranges } = this;
    const next = blocks.at(-1)!.next;
    if (ranges.at(-1)?.client === stock.client) ranges.at(-1)!.next = next;
    else ranges.push({ first: pool.leased_to, next, client: stock.client });
    pool.leased_to = next;
    for (const block of blocks) {
      pool.leased += block.keys.length;
      pool.unused -= block.unused;
      pool.dropped += block.dropped;
    }
    stock.add(...blocks.map(({ keys }) => keys));
  }
}
