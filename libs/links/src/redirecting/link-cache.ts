import { Settings } from '@keywell/config';
import { LinksDatabase } from '@keywell/database';
import { Batcher } from '@keywell/scheduling';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { keyOf, type LinkKey } from '../link-record.js';
import { findLinks } from '../link-sql.js';
import { sizeOf, targetOf, type Target } from './target.js';

const UNKNOWN_CODES = 20_000;
const UNKNOWN_FOR_MS = 500;

/**
 * The links that this process has served lately, up to LINK_CACHE_MB; past that the least recent go.
 * Entries don't expire, so they outlast an outage of the database. ChangeFeed evicts those that change.
 */
@Injectable()
export class LinkCache {
  private readonly targets: LRUCache<string, Target>;
  /** Apart from the real links, so that a scan can't push those out. */
  private readonly unknown = new LRUCache<string, true>({ max: UNKNOWN_CODES, ttl: UNKNOWN_FOR_MS });
  private readonly loading = new Map<string, Promise<Target | undefined>>();
  private readonly reads = new Batcher<LinkKey, Target | undefined>((keys) => this.read(keys), {
    maxWeight: 1_000,
    lanes: 2,
  });

  constructor(
    @Inject(Settings) settings: Settings,
    private readonly database: LinksDatabase,
  ) {
    this.targets = new LRUCache({ maxSize: settings.LINK_CACHE_MB * 2 ** 20, sizeCalculation: sizeOf });
  }

  get(link: LinkKey): Target | undefined {
    return this.targets.get(keyOf(link));
  }

  /** Undefined for a code that no link has. Concurrent calls for one code share one read. */
  async load(link: LinkKey): Promise<Target | undefined> {
    const key = keyOf(link);
    if (this.unknown.has(key)) return undefined;
    const known = this.targets.get(key) ?? this.loading.get(key);
    if (known) return known;

    const read = this.reads.add(link);
    this.loading.set(key, read);
    try {
      const target = await read;
      // An eviction since the read began means that it may have seen the old row.
      if (this.loading.get(key) === read) {
        if (target) this.targets.set(target.key, target);
        else this.unknown.set(key, true);
      }
      return target;
    } finally {
      if (this.loading.get(key) === read) this.loading.delete(key);
    }
  }

  evict(links: LinkKey[]): void {
    for (const key of links.map(keyOf)) {
      this.targets.delete(key);
      this.unknown.delete(key);
      this.loading.delete(key);
    }
  }

  clear(): void {
    this.targets.clear();
    this.unknown.clear();
    this.loading.clear();
  }

  private async read(keys: LinkKey[]): Promise<(Target | undefined)[]> {
    const links = await this.database.session((session) => findLinks(session, keys));
    const found = new Map(links.map(targetOf).map((target) => [target.key, target]));
    return keys.map((key) => found.get(keyOf(key)));
  }
}
