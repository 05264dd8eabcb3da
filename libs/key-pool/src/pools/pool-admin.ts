import { randomBytes, randomUUID } from 'node:crypto';
import { KgsDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import type { Checked, Pool } from '@keywell/kgs-proto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { chooseAlphabet } from '../keys/alphabet.js';
import { capacityOf } from '../keys/key-space.js';
import { PoolCatalog } from './pool-catalog.js';
import { PoolLock } from './pool-lock.js';
import { PoolRecord } from './pool-record.js';
import { poolExhausted, poolNotFound } from './pool-refusals.js';
import { describePool } from './pool-status.js';
import { LINEAGE, randomMargin, skipAhead } from './time-travel.js';

const DEFAULT_HIGH_MARK = 1_000_000;
/** A smaller skip could well fall short of what a lost history leased, so it is never a default. */
const MIN_DEFAULT_SKIP = 1_000_000_000;

type Marks = Pick<PoolRecord, 'low_mark' | 'high_mark'>;

@Injectable()
export class PoolAdmin implements OnModuleInit {
  constructor(
    private readonly database: KgsDatabase,
    private readonly catalog: PoolCatalog,
    private readonly lock: PoolLock,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.insert({ name: 'default', alphabet: 'base62', length: 7 });
  }

  async create(request: Checked<'CreatePool'>): Promise<Pool> {
    const pool = await this.insert(request);
    if (!pool)
      throw new Refusal('conflict', 'pool_exists', `There is already a pool named "${request.name}"`);
    return describePool(pool);
  }

  async get(name: string): Promise<Pool> {
    const pool = await this.database.session((session) => session.repository(PoolRecord).findOneBy({ name }));
    if (!pool) throw poolNotFound(name);
    return describePool(pool);
  }

  async list(): Promise<Pool[]> {
    const pools = await this.database.session((session) =>
      session.repository(PoolRecord).find({ order: { name: 'ASC' } }),
    );
    return pools.map(describePool);
  }

  async update({ pool: name, low_mark, high_mark, restore_skip }: Checked<'UpdatePool'>): Promise<Pool> {
    return this.lock.hold(await this.catalog.get(name), (_transaction, pool) => {
      pool.low_mark = low_mark ?? pool.low_mark;
      pool.high_mark = high_mark ?? pool.high_mark;
      pool.restore_skip = restore_skip ?? pool.restore_skip;
      checkMarks(pool);
      return describePool(pool);
    });
  }

  async skipAhead({ pool: name, count }: Checked<'SkipAhead'>): Promise<Pool> {
    const status = await this.lock.hold(await this.catalog.get(name), async (transaction, pool) => {
      const left = pool.capacity - pool.leased_to;
      if (count > left) throw poolExhausted(name, `${left} keys left to skip`, count);
      await skipAhead(transaction, pool, pool.paused_by ? randomMargin(count) : count);
      pool.paused_by = null;
      return describePool(pool);
    });
    this.catalog.forget(name);
    return status;
  }

  private async insert({ name, length, ...request }: Checked<'CreatePool'>): Promise<PoolRecord | undefined> {
    const alphabet = chooseAlphabet(request.alphabet, length);
    const capacity = capacityOf(alphabet, length);
    const thousandth = Math.floor(capacity / 1_000);
    const high_mark =
      request.high_mark ??
      Math.max(Math.min(DEFAULT_HIGH_MARK, thousandth * 100), (request.low_mark ?? 0) * 2);
    const low_mark = request.low_mark ?? Math.floor(high_mark / 2);
    const restore_skip = request.restore_skip ?? (thousandth >= MIN_DEFAULT_SKIP ? thousandth : 0);
    checkMarks({ low_mark, high_mark });
    const [pool] = await this.database.transaction((transaction) =>
      transaction.query<PoolRecord>(
        `INSERT INTO kgs.pools (id, name, alphabet, length, secret, capacity, low_mark, high_mark, restore_skip, lineage)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, ${LINEAGE})
         ON CONFLICT (name) DO NOTHING RETURNING *`,
        [randomUUID(), name, alphabet, length, randomBytes(32), capacity, low_mark, high_mark, restore_skip],
      ),
    );
    return pool;
  }
}

function checkMarks({ low_mark, high_mark }: Marks): void {
  if (low_mark <= high_mark) return;
  throw new Refusal('invalid', 'marks_invalid', `low_mark (${low_mark}) is above high_mark (${high_mark})`);
}
