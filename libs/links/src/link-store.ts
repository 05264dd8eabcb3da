import { SafeBrowsing } from '@keywell/abuse';
import { columnsOf, LinksDatabase, type Session } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import { searchLine } from './link-sql.js';
import type { LinkKey, LinkRecord } from './link-record.js';
import { KnownChanges } from './redirecting/known-changes.js';
import { LinkCache } from './redirecting/link-cache.js';

/** The fields that a link's history shows. */
const TRACKED = [
  ...(['long_url', 'title', 'tags', 'meta', 'starts_at', 'expires_at', 'expired_url'] as const),
  ...(['redirect_status', 'forward_query', 'disabled', 'takedown', 'deleted_at', 'archived'] as const),
];
const CHANGEABLE = [...TRACKED, 'host', 'expired_host', 'reputation_waived', 'version'];

const GIVEN = 'json_populate_recordset(NULL::links.links, $1)';

const QUEUE_FOR_SEARCH = `
  INSERT INTO links.search_backlog (codes, domain_ids, versions, lines)
  SELECT array_agg(code), array_agg(domain_id), array_agg(version), lower(string_agg(${searchLine('given')}, E'\\n'))
  FROM (SELECT *, row_number() OVER () / 250 AS part FROM given) AS given GROUP BY part`;

const INSERT = `
  WITH given AS (SELECT * FROM ${GIVEN}), inserted AS (INSERT INTO links.links SELECT * FROM given) ${QUEUE_FOR_SEARCH}`;

const UPDATE = `
  UPDATE links.links SET ${CHANGEABLE.map((column) => `${column} = given.${column}`).join(', ')}
  FROM ${GIVEN} AS given WHERE links.code = given.code AND links.domain_id = given.domain_id`;

const LOG = `
  INSERT INTO links.link_changes (code, domain_id, version, actor, before, after)
  SELECT code, domain_id, version, actor, before, after FROM json_populate_recordset(NULL::links.link_changes, $1)`;

const TAGS = 'unnest($1::text[], $2::timestamptz[], $3::text[], $4::integer[], $5::integer[])';
const TAG = `INSERT INTO links.link_tags (tag, created_at, code, domain_id, account_id) SELECT * FROM ${TAGS}`;
const UNTAG = `DELETE FROM links.link_tags WHERE (tag, created_at, code, domain_id, account_id) IN (SELECT * FROM ${TAGS})`;

const QUEUE_FOR_CHECK = `
  INSERT INTO links.reputation_checks (code, domain_id, due_at) SELECT *, now() FROM unnest($1::text[], $2::integer[])
  ON CONFLICT (code, domain_id) DO UPDATE SET due_at = excluded.due_at`;

export type Revision = [before: LinkRecord, after: LinkRecord];

/** Every write to a link's row, with what must commit beside it: history, tags, and the queues of later work. */
@Injectable()
export class LinkStore {
  constructor(
    private readonly database: LinksDatabase,
    private readonly cache: LinkCache,
    private readonly changes: KnownChanges,
    private readonly safeBrowsing: SafeBrowsing,
  ) {}

  /** The commit fails with a unique violation if a code exists. After it, the caller evicts the links from the cache. */
  insert(transaction: Session, links: LinkRecord[]): void {
    transaction.send(INSERT, [asRows(links)]);
    changeTags(transaction, TAG, links);
    this.queueForCheck(transaction, links);
  }

  /** Saves the changes that `decide` makes to links that it has locked, and returns those links as they now are. */
  async revise(actor: string, decide: (transaction: Session) => Promise<Revision[]>): Promise<LinkRecord[]> {
    let revisions: Revision[] = [];
    try {
      await this.database.transaction(async (transaction) => {
        revisions = await decide(transaction);
        this.update(transaction, actor, revisions);
      });
      const links = revisions.map(([, after]) => after);
      this.changes.note(links);
      return links;
    } finally {
      // Also after a failure, which may have committed.
      this.cache.evict(revisions.map(([link]) => link));
    }
  }

  private update(transaction: Session, actor: string, revisions: Revision[]): void {
    const differing = (...fields: (keyof LinkRecord)[]): Revision[] =>
      revisions.filter((revision) => fields.some((field) => differs(revision, field)));
    const results = (some: Revision[]): LinkRecord[] => some.map(([, after]) => after);

    const changed = differing(...TRACKED);
    if (changed.length === 0) return;
    for (const [before, after] of changed) after.version = before.version + 1;
    transaction.send(UPDATE, [asRows(results(changed))]);
    transaction.send(LOG, [JSON.stringify(changed.map((revision) => logEntry(actor, revision)))]);

    changeTags(
      transaction,
      UNTAG,
      differing('tags').map(([before]) => before),
    );
    changeTags(transaction, TAG, results(differing('tags')));
    const exposed = results(differing('long_url', 'expired_url', 'takedown')).filter(
      ({ takedown }) => !takedown,
    );
    this.queueForCheck(transaction, exposed);
    const reworded = results(differing('long_url', 'title', 'archived'));
    if (reworded.length > 0) {
      transaction.send(`WITH given AS (SELECT * FROM ${GIVEN}) ${QUEUE_FOR_SEARCH}`, [asRows(reworded)]);
    }
  }

  private queueForCheck(transaction: Session, links: LinkKey[]): void {
    if (this.safeBrowsing.isOn && links.length > 0)
      transaction.send(QUEUE_FOR_CHECK, columnsOf(links, 'code', 'domain_id'));
  }
}

/** The parameter of GIVEN. Most fields of most links are null, and leaving them out spares the server a third of its parsing. */
function asRows(links: LinkRecord[]): string {
  const rows = links.map((link) => {
    const row: Record<string, unknown> = {};
    for (const field in link) {
      const value = link[field as keyof LinkRecord];
      if (value !== null) row[field] = value instanceof Date ? value.toISOString() : value;
    }
    return row;
  });
  return JSON.stringify(rows);
}

function differs([before, after]: Revision, field: keyof LinkRecord): boolean {
  return JSON.stringify(before[field]) !== JSON.stringify(after[field]);
}

function logEntry(actor: string, revision: Revision): object {
  const { code, domain_id, version, long_url } = revision[1];
  if (long_url === '') return { code, domain_id, version, actor, before: {}, after: { purged: true } };
  const fields = TRACKED.filter((field) => differs(revision, field));
  const [before, after] = revision.map((link) =>
    Object.fromEntries(fields.map((field) => [field, link[field]])),
  );
  return { code, domain_id, version, actor, before, after };
}

function changeTags(transaction: Session, sql: string, links: LinkRecord[]): void {
  const rows = links.flatMap(({ tags, created_at, code, domain_id, account_id }) =>
    tags
      ? tags.map((tag) => ({ tag, created_at: created_at.toISOString(), code, domain_id, account_id }))
      : [],
  );
  if (rows.length > 0)
    transaction.send(sql, columnsOf(rows, 'tag', 'created_at', 'code', 'domain_id', 'account_id'));
}
