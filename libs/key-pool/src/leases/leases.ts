import { MAX_LEASE_KEYS } from '@keywell/kgs-proto';
import { Batcher } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { metrics } from '../metrics.js';
import { PoolCatalog, type KnownPool } from '../pools/pool-catalog.js';
import { PoolLock } from '../pools/pool-lock.js';
import { poolExhausted, poolPaused } from '../pools/pool-refusals.js';
import { BlockLease } from './block-lease.js';
import { Stock } from './stock.js';

interface Request {
  pool: KnownPool;
  stock: Stock;
  count: number;
}

/** Serves LeaseKeys: from what is left of the client's last block, or else by a lease shared with others. */
@Injectable()
export class Leases {
  private readonly stocks = new Map<string, Stock>();
  private readonly batchers = new Map<string, Batcher<Request, string[]>>();

  constructor(
    private readonly catalog: PoolCatalog,
    private readonly lock: PoolLock,
  ) {}

  async lease(client: string, poolName: string, count: number): Promise<string[]> {
    const pool = await this.catalog.get(poolName);
    if (pool.paused_by) throw poolPaused(pool);
    const stock = this.stockOf(client, pool);
    stock.leaveOut(pool.words);
    const keys =
      stock.size >= count ? stock.take(count) : await this.batcherOf(pool).add({ pool, stock, count });
    metrics.leased.inc({ pool: poolName, client }, count);
    return keys;
  }

  private async leaseTogether(requests: Request[]): Promise<(string[] | Error)[]> {
    // The batch works on copies. Until it commits, no other call may be served from their keys, and if it
    // fails they are wasted: nobody knows whether the commit happened.
    const drafts = new Map(requests.map(({ stock }) => [stock, stock]));
    for (const stock of drafts.keys()) drafts.set(stock, stock.moveToCopy());
    const { pool } = requests.at(-1)!;

    const results = await this.lock.hold(pool, async (transaction, record) => {
      if (record.paused_by) return requests.map(() => poolPaused(record));
      const lease = new BlockLease(transaction, record, pool);
      await lease.readAhead(requests.reduce((sum, { count }) => sum + count, 0));
      const results: (string[] | Error)[] = [];
      for (const { stock, count } of requests) {
        const draft = drafts.get(stock)!;
        const left = await lease.fill(draft, count);
        results.push(
          left === undefined ? draft.take(count) : poolExhausted(pool.name, `${left} keys left`, count),
        );
      }
      await lease.record();
      return results;
    });

    for (const [stock, draft] of drafts) stock.add(draft.take(draft.size));
    return results;
  }

  private stockOf(client: string, pool: KnownPool): Stock {
    const id = `${pool.id} ${client}`;
    return this.stocks.get(id) ?? this.stocks.set(id, new Stock(client)).get(id)!;
  }

  private batcherOf({ id }: KnownPool): Batcher<Request, string[]> {
    if (!this.batchers.has(id)) {
      const limits = { maxWeight: MAX_LEASE_KEYS, weigh: ({ count }: Request) => count };
      this.batchers.set(id, new Batcher((requests) => this.leaseTogether(requests), limits));
    }
    return this.batchers.get(id)!;
  }
}
