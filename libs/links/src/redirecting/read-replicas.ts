import { Settings } from '@keywell/config';
import { Database } from '@keywell/database';
import { BackgroundJob, Batcher, within } from '@keywell/scheduling';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Gauge } from 'prom-client';
import type { LinkKey } from '../link-record.js';
import { KnownChanges } from './known-changes.js';
import { lookupsIn } from './metrics.js';
import { READ_LIMITS, readTargets, type Found } from './read-targets.js';

const TIMEOUT_MS = 500;

interface Replica {
  database: Database;
  isUsable: boolean;
  check: BackgroundJob;
}

/**
 * The databases at DATABASE_REPLICA_URLS, read in turn. One that fails, is slow, lags or follows another primary
 * is passed over until a check in the background finds it well. Lag makes no answer wrong: a link that a replica
 * lacks, or has an old version of, is left to the primary.
 */
@Injectable()
export class ReadReplicas implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly lookups = lookupsIn('replica');
  private readonly all: Replica[];
  private readonly reads: Batcher<LinkKey, Found | undefined>;
  private turn = 0;

  constructor(
    @Inject(Settings) { DATABASE_REPLICA_URLS: urls }: Settings,
    private readonly changes: KnownChanges,
  ) {
    this.all = urls.map((url, i) => {
      const check = new BackgroundJob(`Reading from replica ${i + 1}`, 1_000, () => this.read(replica, []));
      const replica: Replica = { database: new Database({ name: 'replicas' }, url), isUsable: false, check };
      return replica;
    });
    this.reads = new Batcher((keys) => this.readFromNext(keys), { ...READ_LIMITS, lanes: 2 * urls.length });
    const gauge = new Gauge({
      name: 'keywell_replicas',
      help: 'Read replicas, by whether this instance uses them',
      labelNames: ['state'],
      collect: () => {
        const usable = this.all.filter(({ isUsable }) => isUsable).length;
        gauge.set({ state: 'usable' }, usable);
        gauge.set({ state: 'passed_over' }, urls.length - usable);
      },
    });
  }

  get isUp(): boolean {
    return this.all.some(({ isUsable }) => isUsable);
  }

  async get(link: LinkKey): Promise<Found | undefined> {
    const found = await this.reads.add(link).catch(() => null);
    const isTrue = found && this.changes.isLatest(found.target);
    this.lookups[isTrue ? 'hit' : found === null ? 'error' : 'miss'].count++;
    return isTrue ? found : undefined;
  }

  onApplicationBootstrap(): void {
    for (const { check } of this.all) check.start();
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.all.map(({ check, database }) => check.stop().then(() => database.close())));
  }

  private async readFromNext(keys: LinkKey[]): Promise<(Found | undefined)[]> {
    const usable = this.all.filter(({ isUsable }) => isUsable);
    return usable.length > 0
      ? this.read(usable[this.turn++ % usable.length]!, keys)
      : keys.map(() => undefined);
  }

  private async read(replica: Replica, keys: LinkKey[]): Promise<(Found | undefined)[]> {
    try {
      const read = await within(TIMEOUT_MS, readTargets(replica.database, keys));
      if (!this.changes.covers(read) || this.changes.lags(read.next))
        throw new Error('It is far behind the primary, or follows another');
      replica.isUsable = true;
      return read.found;
    } catch (error) {
      replica.isUsable = false;
      throw error;
    }
  }
}
