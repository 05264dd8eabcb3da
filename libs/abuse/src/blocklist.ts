import { LinksDatabase, type Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import type { FeedChange, HostPage, HostQuery, ListChange } from './blocklist-schemas.js';
import { withParents } from './host.js';
import { parseHostsFile } from './hosts-file.js';

const BY_ADMIN = '';
const STEP_HOSTS = 2_000;

const ADD = `
  WITH added AS (INSERT INTO links.blocked_hosts SELECT unnest($2::text[]), $1 ON CONFLICT DO NOTHING RETURNING host)
  INSERT INTO links.blocklist_changes (added) SELECT array_agg(host) FROM added HAVING count(*) > 0
  RETURNING cardinality(added) AS count`;

const REMOVE = `
  WITH removed AS (DELETE FROM links.blocked_hosts WHERE feed = $1 AND host = ANY($2) RETURNING host),
       noted AS (INSERT INTO links.blocklist_changes (added) SELECT NULL FROM removed LIMIT 1)
  SELECT count(*) FROM removed`;

const LIST = `
  SELECT host, bool_or(feed = '') AS by_admin, array_remove(array_agg(feed), '') AS feeds
  FROM links.blocked_hosts WHERE host > $1 AND strpos(host, $2) > 0 GROUP BY host ORDER BY host LIMIT $3`;

export interface BlocklistChange {
  id: number;
  /** Null when hosts were removed. */
  added: string[] | null;
}

/** Hosts that no link may lead to, nor to their subdomains. */
@Injectable()
export class Blocklist {
  constructor(private readonly database: LinksDatabase) {}

  async list({ limit, cursor = '', search = '' }: HostQuery): Promise<HostPage> {
    const found = await this.database.query<HostPage['hosts'][number]>(LIST, [
      cursor,
      search.toLowerCase(),
      limit + 1,
    ]);
    return {
      hosts: found.slice(0, limit),
      next_cursor: found.length > limit ? found[limit - 1]!.host : null,
    };
  }

  async add(hosts: string[]): Promise<ListChange> {
    return { added: await this.inSteps(ADD, BY_ADMIN, hosts), removed: 0 };
  }

  async remove(host: string): Promise<void> {
    if ((await this.inSteps(REMOVE, BY_ADMIN, [host])) > 0) return;
    throw new Refusal(
      'not_found',
      'host_not_found',
      `No admin has blocked ${host}. A feed's hosts change with that feed`,
    );
  }

  /** Makes the feed hold the hosts of this file and no others. */
  async loadFeed(feed: string, text: string): Promise<FeedChange> {
    const { hosts, skippedLines } = parseHostsFile(text);
    return { ...(await this.replaceFeed(feed, hosts)), skipped_lines: skippedLines };
  }

  async removeFeed(feed: string): Promise<void> {
    const { removed } = await this.replaceFeed(feed, []);
    if (removed === 0) throw new Refusal('not_found', 'feed_not_found', `There is no feed named "${feed}"`);
  }

  /** The oldest changes that links have yet to follow. */
  pendingChanges(): Promise<BlocklistChange[]> {
    return this.database.query('SELECT * FROM links.blocklist_changes ORDER BY id LIMIT 20');
  }

  async settle(changes: BlocklistChange[]): Promise<void> {
    await this.database.query('DELETE FROM links.blocklist_changes WHERE id = ANY($1)', [
      changes.map(({ id }) => id),
    ]);
  }

  private async replaceFeed(feed: string, hosts: string[]): Promise<ListChange> {
    const rows = await this.database.query<{ host: string }>(
      'SELECT host FROM links.blocked_hosts WHERE feed = $1',
      [feed],
    );
    const stale = new Set(rows.map(({ host }) => host));
    const fresh = hosts.filter((host) => !stale.delete(host));
    return {
      added: await this.inSteps(ADD, feed, fresh),
      removed: await this.inSteps(REMOVE, feed, [...stale]),
    };
  }

  private async inSteps(sql: string, feed: string, hosts: string[]): Promise<number> {
    let total = 0;
    for (let start = 0; start < hosts.length; start += STEP_HOSTS) {
      const [step] = await this.database.transaction((transaction) =>
        transaction.query<{ count: number }>(sql, [feed, hosts.slice(start, start + STEP_HOSTS)]),
      );
      total += step?.count ?? 0;
    }
    return total;
  }
}

/** Those of the hosts that are blocked, themselves or through a parent domain. */
export async function blockedAmong(session: Session, hosts: (string | null)[]): Promise<Set<string | null>> {
  const distinct = [...new Set(hosts)].filter((host) => host !== null);
  const rows = await session.query<{ host: string }>(
    `SELECT host FROM links.blocked_hosts WHERE host = ANY(string_to_array($1, ' '))`,
    [[...new Set(distinct.flatMap(withParents))].join(' ')],
  );
  const listed = new Set(rows.map(({ host }) => host));
  return new Set(
    listed.size === 0 ? [] : distinct.filter((host) => withParents(host).some((name) => listed.has(name))),
  );
}
