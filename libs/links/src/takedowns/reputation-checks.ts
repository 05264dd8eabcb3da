import { SafeBrowsing } from '@keywell/abuse';
import { columnsOf, LinksDatabase } from '@keywell/database';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { parseKey, type LinkKey, type LinkRecord } from '../link-record.js';
import { findLinks, lockLinks } from '../link-sql.js';
import { LinkStore, type Revision } from '../link-store.js';
import type { Target } from '../redirecting/target.js';

const STEP_LINKS = 50;
const MAX_NOTED = 10_000;
const HOUR_MS = 3_600_000;

const QUEUE_CLICKED = `
  INSERT INTO links.reputation_checks AS known (code, domain_id, due_at)
  SELECT DISTINCT *, now() FROM unnest($1::text[], $2::integer[]) ORDER BY 1, 2
  ON CONFLICT (code, domain_id) DO UPDATE SET due_at = excluded.due_at
    WHERE known.due_at IS NULL AND excluded.due_at - known.checked_at > interval '1 day'`;

// Putting a check off is what claims it, and so one whose instance dies comes due again.
const CLAIM = `
  UPDATE links.reputation_checks SET due_at = $1 WHERE due_at <= now() AND (code, domain_id) IN
    (SELECT code, domain_id FROM links.reputation_checks WHERE due_at <= now() ORDER BY due_at LIMIT ${STEP_LINKS})
  RETURNING code, domain_id`;

// An edit during the check has changed due_at, and stays queued.
const settle = (assignments: string): string => `
  UPDATE links.reputation_checks SET ${assignments}
  WHERE due_at = $1 AND (code, domain_id) IN (SELECT * FROM unnest($2::text[], $3::integer[]))`;

/**
 * Checks destinations with Safe Browsing, off the request path: after a create or an edit, and daily while a
 * link is clicked. Up to 10,000 clicked links wait in memory; others are noted at a later click.
 */
@Injectable()
export class ReputationChecks extends BackgroundService {
  protected readonly job = new BackgroundJob('Checking destinations with Safe Browsing', 500, (signal) =>
    this.run(signal),
  );
  private readonly isOn: boolean;
  private clicked: LinkKey[] = [];

  constructor(
    private readonly database: LinksDatabase,
    private readonly safeBrowsing: SafeBrowsing,
    private readonly store: LinkStore,
  ) {
    super();
    this.isOn = safeBrowsing.isOn;
  }

  noteClick(target: Target, now: number): void {
    if (!this.isOn) return;
    const hour = Math.floor(now / HOUR_MS);
    if (target.notedIn === hour || this.clicked.length >= MAX_NOTED) return;
    target.notedIn = hour;
    this.clicked.push(parseKey(target.key));
  }

  private async run(signal: AbortSignal): Promise<void> {
    const clicked = this.clicked.slice();
    if (clicked.length > 0) await this.database.query(QUEUE_CLICKED, columnsOf(clicked, 'code', 'domain_id'));
    this.clicked = this.clicked.slice(clicked.length);

    while (this.isOn && !signal.aborted) {
      this.safeBrowsing.throwIfPaused();
      const claim = new Date(Date.now() + 120_000);
      const keys = await this.database.query<LinkKey>(CLAIM, [claim]);
      if (keys.length === 0) return;
      let assignments = 'due_at = now()';
      try {
        await this.check(keys, signal);
        assignments = 'due_at = NULL, checked_at = now()';
      } finally {
        await this.database.query(settle(assignments), [claim, ...columnsOf(keys, 'code', 'domain_id')]);
      }
    }
  }

  private async check(keys: LinkKey[], signal: AbortSignal): Promise<void> {
    const links = await this.database.session((session) => findLinks(session, keys));
    const threats = await this.safeBrowsing.threatsAmong(links.flatMap(urlsToCheck), signal);
    if (threats.size === 0) return;
    await this.store.revise('safe-browsing', async (transaction) =>
      (await lockLinks(transaction, keys))
        .filter((link) => urlsToCheck(link).some((url) => threats.has(url)))
        .map((link): Revision => [link, Object.assign({}, link, { takedown: 'reputation' as const })]),
    );
  }
}

function urlsToCheck({
  long_url,
  expired_url,
  takedown,
  reputation_waived,
  deleted_at,
}: LinkRecord): string[] {
  if (deleted_at || reputation_waived || takedown === 'admin') return [];
  return expired_url ? [long_url, expired_url] : [long_url];
}
