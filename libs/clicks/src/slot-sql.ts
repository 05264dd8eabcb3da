import { lookUp } from '@keywell/database';
import { SLOTS } from './lines.js';

/** SQL for the rows that a query finds for each slot, which it knows as `number`. */
export function inEachSlot(query: string): string {
  return `generate_series(0, ${SLOTS - 1}) AS number, ${lookUp(query)} AS found`;
}

export const OF_LINK = 'slot = shard AND subject = link';

/**
 * SQL that adds up, for each link, the `clicks` that two queries find with OF_LINK. Parameter 1 has the links'
 * slots and parameter 2 their keys. Links without clicks are left out.
 */
export function clicksByLink(older: string, newer: string): string {
  // Citus fails on a union of look-ups unless each is materialized.
  const found = (query: string): string => `MATERIALIZED (
    SELECT link, clicks FROM unnest($1::smallint[], $2::text[]) AS wanted (shard, link), ${lookUp(query)} AS found
    WHERE clicks > 0)`;
  return `
    WITH older AS ${found(older)}, newer AS ${found(newer)}
    SELECT link AS name, sum(clicks)::bigint AS clicks FROM (TABLE older UNION ALL TABLE newer) AS found GROUP BY link`;
}
