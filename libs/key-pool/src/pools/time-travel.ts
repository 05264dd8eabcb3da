// A database that was restored, or a replica promoted while it lagged, has forgotten leases and would
// repeat their keys. This is how a pool notices, and what it does then.
import { lineageOf, type Session } from '@keywell/database';
import { roundUpToBlock } from '../keys/key-space.js';
import type { PoolRecord } from './pool-record.js';

export const LINEAGE = lineageOf('kgs.pools');

/** `mark` must not be newer than the row, or a later lease would look like a step back. */
export function signOfTimeTravel(pool: PoolRecord, lineage: string, mark: number): string | undefined {
  if (pool.lineage !== lineage) return 'its database was restored or failed over';
  if (pool.leased_to < mark) return 'its database has forgotten leases that a replica remembers';
  return undefined;
}

/** Moves past every key that the lost history may have issued, or pauses where that is not known. */
export async function recover(
  transaction: Session,
  pool: PoolRecord,
  mark: number,
  sign: string,
): Promise<void> {
  await skipAhead(transaction, pool, Math.max(mark - pool.leased_to, 0) + randomMargin(pool.restore_skip));
  if (pool.restore_skip === 0) pool.paused_by = sign;
}

/** One to two times `keys`, so that two restores of one backup are unlikely to resume near each other. */
export function randomMargin(keys: number): number {
  return Math.floor(keys * (1 + Math.random()));
}

/** The skipped blocks may be many, so PoolKeeper deletes them later. */
export async function skipAhead(
  transaction: Pick<Session, 'query'>,
  pool: PoolRecord,
  count: number,
): Promise<void> {
  const to = Math.min(pool.leased_to + roundUpToBlock(count), pool.capacity);
  if (to >= pool.generated_to) {
    pool.unused = 0;
    pool.generated_to = to;
  } else {
    const [skipped] = await transaction.query<{ characters: number }>(
      `SELECT coalesce(sum(octet_length(keys)), 0) AS characters
       FROM kgs.unused_keys WHERE pool_id = $1 AND first >= $2 AND first < $3`,
      [pool.id, pool.leased_to, to],
    );
    pool.unused -= skipped!.characters / pool.length;
  }
  pool.skipped += to - pool.leased_to;
  pool.leased_to = to;
  pool.needs_sweep = true;
}
