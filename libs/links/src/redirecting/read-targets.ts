import type { Database } from '@keywell/database';
import { keyOf, type LinkKey } from '../link-record.js';
import { FIND, findParameters } from '../link-sql.js';
import type { Reading } from './known-changes.js';
import { PACKED_TARGET, unpack, type PackedTarget, type Target } from './target.js';

export const READ_LIMITS = { maxWeight: 1_000, lanes: 2 };

const READ = `
  SELECT (SELECT era FROM links.era), pg_snapshot_xmin(now)::text::bigint AS "asOf", pg_snapshot_xmax(now)::text::bigint AS next,
         (SELECT json_agg(${PACKED_TARGET}) FROM (${FIND}) AS link) AS links
  FROM pg_current_snapshot() AS now`;

export interface Found {
  target: Target;
  packed: PackedTarget;
  asOf: number;
}

export interface Read extends Reading {
  /** The first transaction that this database had not heard of. */
  next: number;
  /** In the order of the keys. */
  found: (Found | undefined)[];
}

/** Reads from the primary or a replica. */
export async function readTargets(database: Database, keys: LinkKey[]): Promise<Read> {
  const [row] = await database.query<Omit<Read, 'found'> & { links: PackedTarget[] | null }>(
    READ,
    findParameters(keys),
  );
  const { era, asOf, next, links } = row!;
  const byKey = new Map<string, Found>();
  for (const packed of links ?? []) {
    const target = unpack(packed);
    byKey.set(target.key, { target, packed, asOf });
  }
  return { era, asOf, next, found: keys.map((key) => (links ? byKey.get(keyOf(key)) : undefined)) };
}
