import { setImmediate } from 'node:timers/promises';
import type { Checked, RefillPoolResponse } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import { BLOCK_SIZE, type Block } from '../keys/key-space.js';
import { metrics } from '../metrics.js';
import { PoolCatalog, type KnownPool } from './pool-catalog.js';
import { PoolLock } from './pool-lock.js';
import type { PoolRecord } from './pool-record.js';
import { poolExhausted } from './pool-refusals.js';

/** One step holds the pool's lock for a few milliseconds. */
const STEP_KEYS = 40 * BLOCK_SIZE;

type Level = Pick<PoolRecord, 'generated_to' | 'unused'>;

/** Generates keys ahead of demand and stores them in `unused_keys`. */
@Injectable()
export class Refills {
  constructor(
    private readonly catalog: PoolCatalog,
    private readonly lock: PoolLock,
  ) {}

  /** Adds `count` keys, for as long as the caller keeps reading the progress. */
  async *add({ pool: name, count }: Checked<'RefillPool'>): AsyncGenerator<RefillPoolResponse> {
    const pool = await this.catalog.get(name);
    let level: Level = await this.lock.hold(pool, (_transaction, record) => record);
    const left = pool.space.capacity - level.generated_to;
    if (count > left) throw poolExhausted(name, `${left} keys left to generate`, count);

    for (let generated = 0; generated < count && level.generated_to < pool.space.capacity;) {
      const step = await this.step(pool, level, count - generated);
      level = step.level;
      generated += step.stored;
      yield { generated, unused: level.unused };
    }
  }

  /** One step towards the high mark. Replicas that take it at once aim at the same blocks, so none over-fills. */
  async topUp(record: PoolRecord): Promise<PoolRecord> {
    const pool = await this.catalog.get(record.name);
    return (await this.step(pool, record, record.high_mark - record.unused)).level;
  }

  private async step(
    pool: KnownPool,
    { generated_to }: Level,
    wanted: number,
  ): Promise<{ level: PoolRecord; stored: number }> {
    // Generated before the lock is taken, and a block at a turn, so that leases don't wait for it.
    const blocks: Block[] = [];
    const end = Math.min(generated_to + Math.min(wanted, STEP_KEYS), pool.space.capacity);
    for (let first = generated_to; first < end; first += BLOCK_SIZE) {
      blocks.push(pool.space.generate(first));
      await setImmediate();
    }

    const step = await this.lock.hold(pool, async (transaction, level) => {
      // A lease or another replica may have got further meanwhile.
      const start = blocks.findIndex(({ first }) => first === level.generated_to);
      if (start < 0) return { level, stored: 0 };
      const fresh = blocks.slice(start);
      await transaction.query(
        `INSERT INTO kgs.unused_keys (pool_id, first, keys)
         SELECT $1, first, coalesce(keys, '') FROM unnest($2::bigint[], string_to_array($3, ' ')) AS block (first, keys)`,
        [pool.id, fresh.map(({ first }) => first), fresh.map(({ keys }) => keys).join(' ')],
      );
      const stored = fresh.reduce((sum, { keys }) => sum + keys.length, 0) / level.length;
      level.generated_to = fresh.at(-1)!.next;
      level.unused += stored;
      return { level, stored };
    });
    metrics.generated.inc({ pool: pool.name }, step.stored);
    return step;
  }
}
