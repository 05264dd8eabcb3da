import { KgsDatabase } from '@keywell/database';
import { recentReads } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { KeySpace } from '../keys/key-space.js';
import type { PoolRecord } from './pool-record.js';
import { poolNotFound } from './pool-refusals.js';

/** What a replica knows of a pool without its lock. */
export interface KnownPool {
  id: string;
  name: string;
  space: KeySpace;
  paused_by: string | null;
  /** The words reserved by admins that are as long as the pool's keys. */
  words: ReadonlySet<string>;
}

const FIND_POOL = `
  SELECT *, ARRAY(SELECT word FROM kgs.reserved_words WHERE length(word) = pools.length) AS words
  FROM kgs.pools WHERE name = $1`;

/** Finds pools by name, as they were up to half a second ago. */
@Injectable()
export class PoolCatalog {
  private readonly recent = recentReads((name) => this.load(name));

  constructor(private readonly database: KgsDatabase) {}

  get(name: string): Promise<KnownPool> {
    return this.recent.forceFetch(name);
  }

  forget(name: string): void {
    this.recent.delete(name);
  }

  private async load(name: string): Promise<KnownPool> {
    const [row] = await this.database.query<PoolRecord & { words: string[] }>(FIND_POOL, [name]);
    if (!row) throw poolNotFound(name);
    const space = new KeySpace(row.alphabet, row.length, row.secret);
    return { id: row.id, name, space, paused_by: row.paused_by, words: new Set(row.words) };
  }
}
