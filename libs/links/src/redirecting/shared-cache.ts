import { hash, randomInt } from 'node:crypto';
import { SharedRedis } from '@keywell/redis';
import { Injectable } from '@nestjs/common';
import { keyOf, type LinkKey } from '../link-record.js';
import { KnownChanges } from './known-changes.js';
import { lookupsIn } from './metrics.js';
import type { Found } from './read-targets.js';
import { unpack, type PackedTarget, type Target } from './target.js';

const HOUR = 3_600;

/**
 * Links in Redis, for all instances. Nothing is ever deleted there, so no delete can be lost or undone by a
 * racing fill: each reader checks what it finds against KnownChanges, and writes over what fails.
 */
@Injectable()
export class SharedCache {
  private readonly lookups = lookupsIn('redis');
  private era?: string;
  private prefix = '';

  constructor(
    private readonly redis: SharedRedis,
    private readonly changes: KnownChanges,
  ) {}

  get isUp(): boolean {
    return this.redis.isUp;
  }

  async get(link: LinkKey): Promise<Target | undefined> {
    const { era } = this.changes;
    const entry = await this.redis.attempt(async (client) => {
      const text = await client.get(this.prefixOf(era) + keyOf(link));
      return text === null ? null : (JSON.parse(text) as [asOf: number, PackedTarget]);
    });
    const target = entry && this.changes.covers({ era, asOf: entry[0] }) && unpack(entry[1]);
    const isTrue = target && this.changes.isLatest(target);
    this.lookups[isTrue ? 'hit' : entry === undefined ? 'error' : 'miss'].count++;
    return isTrue ? target : undefined;
  }

  /** `era` is as it was before the read began. The jitter keeps links that were read together from expiring together. */
  fill(era: string, { target, packed, asOf }: Found): void {
    const seconds = randomInt(23 * HOUR, 25 * HOUR);
    void this.redis.attempt((client) =>
      client.set(this.prefixOf(era) + target.key, JSON.stringify([asOf, packed]), 'EX', seconds),
    );
  }

  private prefixOf(era: string): string {
    if (era !== this.era) [this.era, this.prefix] = [era, `short:${hash('sha256', era).slice(0, 12)}:`];
    return this.prefix;
  }
}
