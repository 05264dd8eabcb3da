import { Settings } from '@keywell/config';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { keyOf, type LinkKey } from '../link-record.js';
import { KnownChanges } from './known-changes.js';
import { LinkLookup } from './link-lookup.js';
import { lookupsIn } from './metrics.js';
import { sizeOf, type Target } from './target.js';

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
  private readonly lookups = lookupsIn('memory');

  constructor(
    @Inject(Settings) settings: Settings,
    private readonly lookup: LinkLookup,
    private readonly changes: KnownChanges,
  ) {
    this.targets = new LRUCache({ maxSize: settings.LINK_CACHE_MB * 2 ** 20, sizeCalculation: sizeOf });
  }

  get(link: LinkKey): Target | undefined {
    const target = this.targets.get(keyOf(link));
    if (target) this.lookups.hit.count++;
    return target;
  }

  /** Apart from `get`, which is also asked about paths that turn out to be routes. */
  countMiss(): void {
    this.lookups.miss.count++;
  }

  /** Undefined for a code that no link has. Concurrent calls for one code share one read. */
  async load(link: LinkKey): Promise<Target | undefined> {
    const key = keyOf(link);
    if (this.unknown.has(key)) return undefined;
    const known = this.targets.get(key) ?? this.loading.get(key);
    if (known) return known;

    const read = this.lookup.find(link);
    this.loading.set(key, read);
    try {
      const target = await read;
      // An eviction since the read began means that it may have seen the old row.
      if (this.loading.get(key) === read) {
        if (!target) this.unknown.set(key, true);
        // A shard shows a change a moment after the log does.
        else if (this.changes.isLatest(target)) this.targets.set(target.key, target);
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
}
