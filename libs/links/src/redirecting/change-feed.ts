import { Settings } from '@keywell/config';
import { lineageOf, LinksDatabase } from '@keywell/database';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { Domains } from '../domains/domains.js';
import { GENERATION, KnownChanges, type Change } from './known-changes.js';
import { LinkCache } from './link-cache.js';

const POLL_MS = 200;
const HEARTBEAT_MS = 5_000;
const MAX_CHANGES = 20_000;

// An era is the lineage, a space, and when the primary started. A replica can tell neither, and reads them from
// the table.
//
// Transactions don't commit in the order of their ids. New to a poll are those that the last one's snapshot
// had not reached, and those that it saw still running. A replica's snapshot doesn't list those, so there the
// poll goes back to the oldest.
const POLL = `
  SELECT now::text AS snapshot, pg_snapshot_xmax(now)::text::bigint AS next, pg_is_in_recovery() AS on_replica, era AS stored_era,
    extract(epoch FROM now() - written_at)::float * 1000 AS stored_ms_ago,
    CASE WHEN pg_is_in_recovery() THEN era
         ELSE concat(${lineageOf('links.links')}, ' ', extract(epoch FROM pg_postmaster_start_time())) END AS era,
    (SELECT coalesce(json_agg(change), '[]') FROM
      (SELECT code, domain_id, version FROM links.link_changes
       WHERE xid >= CASE WHEN $2 THEN pg_snapshot_xmin($1) ELSE pg_snapshot_xmax($1) END AND xid < pg_snapshot_xmax(now)
       UNION ALL
       SELECT code, domain_id, version FROM links.link_changes WHERE xid = ANY(ARRAY(SELECT pg_snapshot_xip($1)))
       LIMIT ${MAX_CHANGES}) AS change) AS changes
  FROM pg_current_snapshot() AS now, links.era`;

// It doesn't wait for a synchronous replica, which may be away.
const STORE_ERA = `UPDATE links.era SET era = $1, written_at = now() WHERE set_config('synchronous_commit', 'local', true) IS NOT NULL`;

// A dump from another cluster brings ids that this one has yet to reach.
const LATEST_CHANGES = `
  SELECT coalesce(json_agg(change), '[]') AS changes,
         CASE WHEN count(*) < ${GENERATION} THEN 0 ELSE min(xid::text::bigint) + 1 END AS horizon
  FROM (SELECT code, domain_id, version, xid FROM links.link_changes
        WHERE xid < pg_snapshot_xmax(pg_current_snapshot()) ORDER BY xid DESC LIMIT ${GENERATION}) AS change`;

interface Poll {
  snapshot: string;
  next: number;
  on_replica: boolean;
  era: string;
  stored_era: string;
  stored_ms_ago: number;
  changes: Change[];
}

const lineageIn = ({ era }: Poll): string => era.split(' ')[0]!;

/** Follows the change log, so that what any instance changes shows on this one within a second. */
@Injectable()
export class ChangeFeed extends BackgroundService implements OnModuleInit {
  protected readonly job = new BackgroundJob('Following changes to links', POLL_MS, () => this.poll());
  private last?: Poll;
  private polledAt = 0;

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly database: LinksDatabase,
    private readonly changes: KnownChanges,
    private readonly cache: LinkCache,
    private readonly domains: Domains,
  ) {
    super();
    const gauge: Gauge = new Gauge({
      name: 'keywell_change_feed_age_seconds',
      help: 'How long ago this instance last read the changes to links',
      collect: () => gauge.set((Date.now() - this.polledAt) / 1_000),
    });
  }

  /** Whether this instance has heard from the primary lately. */
  get isCurrent(): boolean {
    return Date.now() - this.polledAt < 2_000;
  }

  /** The first snapshot must be older than anything in the cache. */
  onModuleInit(): Promise<void> {
    return this.poll();
  }

  private async poll(): Promise<void> {
    const { last } = this;
    const poll = (
      await this.database.query<Poll>(POLL, [last?.snapshot ?? null, last?.on_replica ?? false])
    )[0]!;
    if (!last || poll.next < last.next || lineageIn(poll) !== lineageIn(last)) {
      this.changes.clear();
      this.cache.clear();
    } else if (poll.changes.length === MAX_CHANGES) {
      this.changes.horizon = Math.max(this.changes.horizon, poll.next);
      this.cache.clear();
    } else this.cache.evict(this.changes.note(poll.changes));
    this.changes.era = poll.era;
    this.last = poll;

    const { REDIS_URL, DATABASE_REPLICA_URLS } = this.settings;
    if (this.changes.horizon === Infinity && (REDIS_URL || DATABASE_REPLICA_URLS.length > 0))
      await this.lookBack();
    else this.changes.reach(poll.next);
    // An instance that may only read leaves this to another.
    const isDue =
      poll.stored_era !== poll.era || (this.settings.DATABASE_URL && poll.stored_ms_ago > HEARTBEAT_MS);
    if (isDue && !poll.on_replica) await this.database.query(STORE_ERA, [poll.era]).catch(() => undefined);
    await this.domains.refresh();
    // A replica that is cut off still answers, with what it had then.
    this.polledAt = Date.now() - (poll.on_replica ? Math.max(poll.stored_ms_ago - 2 * HEARTBEAT_MS, 0) : 0);
  }

  /** Learns the changes from before this instance began to follow, so that it can believe copies from then. */
  private async lookBack(): Promise<void> {
    const [latest] = await this.database.query<{ changes: Change[]; horizon: number }>(LATEST_CHANGES);
    this.cache.evict(this.changes.note(latest!.changes));
    this.changes.horizon = latest!.horizon;
  }
}
