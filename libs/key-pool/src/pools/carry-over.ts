import type { Session } from '@keywell/database';
import type { PoolRecord } from './pool-record.js';
import { skipAhead } from './time-travel.js';

/**
 * Notes how far each pool has leased before a restore replaces it, and gives what moves the restored pools there.
 * The skip that follows then starts past every key of the replaced data, even where no replica's mark is left.
 * Claims are for good, so the replaced ones are kept too.
 */
export async function carryOver(transaction: Pick<Session, 'query'>): Promise<() => Promise<void>> {
  // No lease may come between this reading and the restore.
  await transaction.query('LOCK kgs.pools');
  const replaced = await transaction.query<Pick<PoolRecord, 'id' | 'leased_to'>>(
    'SELECT id, leased_to FROM kgs.pools',
  );
  await transaction.query('CREATE TEMPORARY TABLE replaced_claims ON COMMIT DROP AS TABLE kgs.claims');
  return async () => {
    await transaction.query(`
      INSERT INTO kgs.claims SELECT * FROM replaced_claims WHERE pool_id IN (SELECT id FROM kgs.pools) ON CONFLICT DO NOTHING`);
    for (const { id, leased_to } of replaced) {
      const [pool] = await transaction.query<PoolRecord>('SELECT * FROM kgs.pools WHERE id = $1', [id]);
      if (!pool || pool.leased_to >= leased_to) continue;
      await skipAhead(transaction, pool, leased_to - pool.leased_to);
      await transaction.query(
        'UPDATE kgs.pools SET leased_to = $2, generated_to = $3, unused = $4, skipped = $5, needs_sweep = true WHERE id = $1',
        [id, pool.leased_to, pool.generated_to, pool.unused, pool.skipped],
      );
    }
  };
}
