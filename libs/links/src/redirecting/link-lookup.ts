import { LinksDatabase } from '@keywell/database';
import { Batcher } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import type { LinkKey } from '../link-record.js';
import { KnownChanges } from './known-changes.js';
import { lookupsIn } from './metrics.js';
import { READ_LIMITS, readTargets, type Found } from './read-targets.js';
import { ReadReplicas } from './read-replicas.js';
import { SharedCache } from './shared-cache.js';
import type { Target } from './target.js';

/** Finds a link that this process has not cached: in Redis, then on a replica, then on the primary. */
@Injectable()
export class LinkLookup {
  private readonly lookups = lookupsIn('primary');
  private readonly primary = new Batcher<LinkKey, Found | undefined>((keys) => this.read(keys), READ_LIMITS);

  constructor(
    private readonly shared: SharedCache,
    private readonly replicas: ReadReplicas,
    private readonly database: LinksDatabase,
    private readonly changes: KnownChanges,
  ) {}

  /** Only the primary can say that no link has a code. */
  async find(link: LinkKey): Promise<Target | undefined> {
    const { era } = this.changes;
    const cached = this.shared.isUp && (await this.shared.get(link));
    if (cached) return cached;
    const found = (this.replicas.isUp && (await this.replicas.get(link))) || (await this.primary.add(link));
    if (found && this.shared.isUp) this.shared.fill(era, found);
    return found?.target;
  }

  private async read(keys: LinkKey[]): Promise<(Found | undefined)[]> {
    try {
      const { found } = await readTargets(this.database, keys);
      for (const link of found) (link ? this.lookups.hit : this.lookups.miss).count++;
      return found;
    } catch (error) {
      this.lookups.error.count += keys.length;
      throw error;
    }
  }
}
