import { columnsOf, lookUp, type Session } from '@keywell/database';
import { keyOf, type LinkKey, type LinkRecord } from './link-record.js';

/** SQL for the text that a search looks in. */
export function searchLine(link: string): string {
  return `concat_ws(' ', ${link}.code COLLATE "default", ${link}.long_url, ${link}.title)`;
}

/** SQL for the link that a row of `source` names. */
export function linkOf(source: string): string {
  return lookUp(
    `SELECT * FROM links.links WHERE code = ${source}.code AND domain_id = ${source}.domain_id LIMIT 1`,
  );
}

/**
 * SQL for the links whose keys `findParameters` gives. The list of codes tells Citus which shards to ask. The
 * order and the limit keep the plan on the primary key when there are no statistics.
 */
export const FIND = `
  SELECT * FROM links.links WHERE code = ANY($1) AND domain_id || '/' || code = ANY($2) ORDER BY code LIMIT $3`;

export function findParameters(keys: LinkKey[]): unknown[] {
  return [keys.map(({ code }) => code), keys.map(keyOf), keys.length];
}

/** Those of the links that exist, deleted or not. */
export async function findLinks(session: Session, keys: LinkKey[]): Promise<LinkRecord[]> {
  return keys.length === 0 ? [] : session.query<LinkRecord>(FIND, findParameters(keys));
}

// Citus can't lock rows across shards. Links share 256 locks, as the server has room for only so many, and
// those are taken in order, so that two transactions never wait for each other.
const LOCK = `
  SELECT pg_advisory_xact_lock(hashtext('keywell links'), stripe)
  FROM (SELECT DISTINCT hashtext(code) & 255 AS stripe FROM unnest($1::text[]) AS code ORDER BY 1) AS stripes`;

/** Every change to a link begins with this. */
export function lockLinks(transaction: Session, keys: LinkKey[]): Promise<LinkRecord[]> {
  transaction.send(LOCK, columnsOf(keys, 'code'));
  return findLinks(transaction, keys);
}
