import { columnsOf, type Session } from '@keywell/database';
import type { LinkKey, LinkRecord } from './link-record.js';

/** SQL for the text that a search looks in. */
export function searchLine(link: string): string {
  return `concat_ws(' ', ${link}.code COLLATE "default", ${link}.long_url, ${link}.title)`;
}

/**
 * SQL for the link that a row of `source` names. The lateral subquery pins the plan to one index look-up a
 * row, however stale the statistics are.
 */
export function linkOf(source: string): string {
  return `LATERAL (SELECT * FROM links.links WHERE code = ${source}.code AND domain_id = ${source}.domain_id LIMIT 1)`;
}

/** SQL for the links with the codes of parameter 1 and the domains of parameter 2. */
export const FIND = `SELECT link.* FROM unnest($1::text[], $2::integer[]) AS wanted (code, domain_id), ${linkOf('wanted')} AS link`;

/** Those of the links that exist, deleted or not. */
export async function findLinks(session: Session, keys: LinkKey[]): Promise<LinkRecord[]> {
  return keys.length === 0 ? [] : session.query<LinkRecord>(FIND, columnsOf(keys, 'code', 'domain_id'));
}

// In the order of their keys, so that two transactions never wait for each other.
const LOCK = `
  SELECT * FROM links.links WHERE (code, domain_id) IN (SELECT * FROM unnest($1::text[], $2::integer[]))
  ORDER BY code, domain_id FOR NO KEY UPDATE`;

export function lockLinks(transaction: Session, keys: LinkKey[]): Promise<LinkRecord[]> {
  return transaction.query<LinkRecord>(LOCK, columnsOf(keys, 'code', 'domain_id'));
}
