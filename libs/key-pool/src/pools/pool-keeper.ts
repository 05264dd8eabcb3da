import { KgsDatabase } from '@keywell/database';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { reportPool } from '../metrics.js';
import { HighWaterMarks } from './high-water-marks.js';
import { PoolLock } from './pool-lock.js';
import type { PoolRecord } from './pool-record.js';
import { describePool } from './pool-status.js';
import { Refills } from './refills.js';
import { LINEAGE } from './time-travel.js';

const ROUND_MS = 250;
const SWEEP_BLOCKS = 500;

/** Looks after every pool between requests. Each replica runs one, and none is the leader. */
@Injectable()
export class PoolKeeper extends BackgroundService implements OnModuleInit {
  protected readonly job = new BackgroundJob('Refilling pools', ROUND_MS, () => this.visitPools());
  /** The pools that fell below their low mark and have yet to reach the high one. */
  private readonly filling = new Set<string>();

  constructor(
    private readonly database: KgsDatabase,
    private readonly lock: PoolLock,
    private readonly marks: HighWaterMarks,
    private readonly refills: Refills,
  ) {
    super();
  }

  /** A pool that was created again has a new secret, and so nothing keeps it from the old one's keys. */
  async onModuleInit(): Promise<void> {
    const sql =
      'SELECT mark FROM unnest($1::text[]) AS mark WHERE mark NOT IN (SELECT id::text FROM kgs.pools)';
    for (const { mark } of await this.database.query<{ mark: string }>(sql, [this.marks.poolIds])) {
      log.warn(
        `The database has lost a pool that this replica served. A new pool of the same alphabet and length can repeat ` +
          `its keys by chance. Restore the database, or delete DATA_DIR/marks/${mark} to end this warning`,
      );
    }
  }

  private async visitPools(): Promise<void> {
    const pools = await this.database.query<PoolRecord & { moved: boolean }>(
      `SELECT *, lineage <> ${LINEAGE} AS moved FROM kgs.pools`,
    );
    for (const pool of pools) {
      // Taking the lock is what deals with going back in time, and so status shows it before any lease.
      const suspect = pool.moved || pool.leased_to < (await this.marks.read(pool.id));
      if (suspect || pool.needs_sweep) await this.sweep(pool);
      // An idle replica keeps its mark up too: after a restore it may be the first to lease.
      await this.marks.raise(pool.id, pool.leased_to);
      reportPool(describePool(await this.refill(pool)));
    }
  }

  // Stops after a round's time, so that one large pool doesn't keep the others waiting.
  private async refill(pool: PoolRecord): Promise<PoolRecord> {
    if (pool.unused < pool.low_mark) this.filling.add(pool.id);
    for (const until = Date.now() + 4 * ROUND_MS; this.filling.has(pool.id) && Date.now() < until;) {
      if (pool.unused >= pool.high_mark || pool.generated_to === pool.capacity) this.filling.delete(pool.id);
      else pool = await this.refills.topUp(pool);
    }
    return pool;
  }

  private sweep(known: PoolRecord): Promise<void> {
    return this.lock.hold(known, async (transaction, pool) => {
      if (!pool.needs_sweep) return;
      const swept = await transaction.query(
        `DELETE FROM kgs.unused_keys WHERE pool_id = $1 AND first IN
           (SELECT first FROM kgs.unused_keys WHERE pool_id = $1 AND first < $2 ORDER BY first LIMIT $3)
         RETURNING 1`,
        [pool.id, pool.leased_to, SWEEP_BLOCKS],
      );
      pool.needs_sweep = swept.length === SWEEP_BLOCKS;
    });
  }
}
