import { KgsDatabase, type Session } from '@keywell/database';
import { log } from '@keywell/telemetry';
import { Injectable } from '@nestjs/common';
import { metrics } from '../metrics.js';
import { HighWaterMarks } from './high-water-marks.js';
import type { PoolRecord } from './pool-record.js';
import { poolNotFound } from './pool-refusals.js';
import { LINEAGE, recover, signOfTimeTravel } from './time-travel.js';

const LOCK = `SELECT *, ${LINEAGE} AS current_lineage FROM kgs.pools WHERE id = $1 FOR UPDATE`;

/**
 * The one way to change a pool. Leases, claims, refills and skips take turns on the pool's row, on all
 * replicas, and each statement that they run sees everything that the last holder committed.
 */
@Injectable()
export class PoolLock {
  constructor(
    private readonly database: KgsDatabase,
    private readonly marks: HighWaterMarks,
  ) {}

  /** Runs `work` in a transaction, and saves what it changes in `pool`. */
  async hold<Result>(
    { id, name }: Pick<PoolRecord, 'id' | 'name'>,
    work: (transaction: Session, pool: PoolRecord) => Promise<Result> | Result,
  ): Promise<Result> {
    const mark = await this.marks.read(id);
    const { pool, sign, result } = await this.database.transaction(async (transaction) => {
      const [row] = await transaction.query<PoolRecord & { current_lineage: string }>(LOCK, [id]);
      if (!row) throw poolNotFound(name);
      const pool = { ...row, lineage: row.current_lineage };
      const sign = signOfTimeTravel(row, row.current_lineage, mark);
      if (sign) await recover(transaction, pool, mark, sign);
      const result = await work(transaction, pool);
      await saveChanges(transaction, row, pool);
      return { pool, sign, result };
    });
    if (sign) {
      metrics.timeTravels.inc({ pool: name });
      log.warn(`Pool "${name}" ${pool.paused_by ? 'is paused' : 'skipped ahead'} because ${sign}`);
    }
    // Commit and mark before replying: a crash in between wastes keys, but can never repeat them.
    await this.marks.raise(id, pool.leased_to);
    return result;
  }
}

async function saveChanges(transaction: Session, before: PoolRecord, after: PoolRecord): Promise<void> {
  const changed = (Object.keys(after) as (keyof PoolRecord)[]).filter(
    (column) => after[column] !== before[column],
  );
  if (changed.length === 0) return;
  const assignments = changed.map((column, i) => `${column} = $${i + 2}`).join(', ');
  await transaction.query(`UPDATE kgs.pools SET ${assignments} WHERE id = $1`, [
    after.id,
    ...changed.map((column) => after[column]),
  ]);
}
