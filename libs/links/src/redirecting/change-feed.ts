import { lineageOf, LinksDatabase } from '@keywell/database';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Domains } from '../domains/domains.js';
import type { LinkKey } from '../link-record.js';
import { LinkCache } from './link-cache.js';

const POLL_MS = 200;
const MAX_CHANGES = 20_000;

// Transactions don't commit in the order of their ids. New to a poll are those that the last one's snapshot
// had not reached, and those that it saw still running.
const POLL = `
  SELECT now::text AS snapshot, pg_snapshot_xmax(now) < pg_snapshot_xmax($1) AS rewound, ${lineageOf('links.links')} AS lineage,
    (SELECT coalesce(json_agg(change), '[]') FROM
      (SELECT code, domain_id, version FROM links.link_changes
       WHERE xid >= pg_snapshot_xmax($1) AND xid < pg_snapshot_xmax(now)
       UNION ALL
       SELECT code, domain_id, version FROM links.link_changes WHERE xid = ANY(ARRAY(SELECT pg_snapshot_xip($1)))
       LIMIT ${MAX_CHANGES}) AS change) AS changes
  FROM pg_current_snapshot() AS now`;

interface Poll {
  snapshot: string;
  rewound: boolean | null;
  lineage: string;
  changes: LinkKey[];
}

/** Follows the change log, so that what any instance changes shows on this one within a second. */
@Injectable()
export class ChangeFeed extends BackgroundService implements OnModuleInit {
  protected readonly job = new BackgroundJob('Following changes to links', POLL_MS, () => this.poll());
  private last?: Poll;
  private polledAt = 0;

  constructor(
    private readonly database: LinksDatabase,
    private readonly cache: LinkCache,
    private readonly domains: Domains,
  ) {
    super();
  }

  /** Whether the database has answered lately. */
  get isCurrent(): boolean {
    return Date.now() - this.polledAt < 2_000;
  }

  /** The first snapshot must be older than anything in the cache. */
  onModuleInit(): Promise<void> {
    return this.poll();
  }

  private async poll(): Promise<void> {
    const poll = (await this.database.query<Poll>(POLL, [this.last?.snapshot ?? null]))[0]!;
    const wentBack = poll.rewound || poll.lineage !== this.last?.lineage;
    if (wentBack || poll.changes.length === MAX_CHANGES) this.cache.clear();
    else this.cache.evict(poll.changes);
    this.last = poll;
    await this.domains.refresh();
    this.polledAt = Date.now();
  }
}
