import { Quotas } from '@keywell/accounts';
import { ClickTotals } from '@keywell/clicks';
import { Settings } from '@keywell/config';
import { columnsOf, LinksDatabase } from '@keywell/database';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { keyOf, usageOf, type LinkRecord } from '../link-record.js';
import type { RetentionProgress, RetentionRequest } from '../link-schemas.js';
import { lockLinks } from '../link-sql.js';
import { LinkStore, type Revision } from '../link-store.js';

const DAY_MS = 86_400_000;
const ACTOR = 'retention';

// Pages go by the key alone, so that each is short however few of its links qualify.
const PAGE =
  'SELECT * FROM links.links WHERE (code, domain_id) > ($1, $2) ORDER BY code, domain_id LIMIT 1000';

const ERASE_HISTORY = `
  DELETE FROM links.link_changes WHERE (code, domain_id) IN (SELECT * FROM unnest($1::text[], $2::integer[]))`;

/** Archives links that nobody clicks, and purges those that are long gone. Both are off unless asked for. */
@Injectable()
export class Retention extends BackgroundService {
  protected readonly job = new BackgroundJob('Retention', DAY_MS, (signal) => this.runScheduled(signal));

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly database: LinksDatabase,
    private readonly store: LinkStore,
    private readonly totals: ClickTotals,
  ) {
    super();
  }

  async *run({ action, days, dry_run }: RetentionRequest): AsyncGenerator<RetentionProgress> {
    const cutoff = new Date(Date.now() - days * DAY_MS);
    const progress = { examined: 0, changed: 0 };
    for (let last: LinkRecord | undefined; ;) {
      const page = await this.database.query<LinkRecord>(PAGE, [last?.code ?? '', last?.domain_id ?? 0]);
      const due =
        action === 'archive'
          ? await this.unclicked(page, cutoff)
          : page.filter((link) => isPurgeable(link, cutoff));
      if (due.length > 0 && !dry_run)
        await (action === 'archive' ? this.archive(due) : this.purge(due, cutoff));
      progress.examined += page.length;
      progress.changed += due.length;
      yield { ...progress };
      if (!(last = page.at(-1))) return;
    }
  }

  private async runScheduled(signal: AbortSignal): Promise<void> {
    const { ARCHIVE_AFTER_DAYS, PURGE_AFTER_DAYS } = this.settings;
    for (const [action, days] of [
      ['purge', PURGE_AFTER_DAYS],
      ['archive', ARCHIVE_AFTER_DAYS],
    ] as const) {
      if (days === undefined) continue;
      let progress;
      for await (progress of this.run({ action, days, dry_run: false })) if (signal.aborted) return;
      log.info({ action, ...progress }, 'Retention has run');
    }
  }

  private async unclicked(links: LinkRecord[], since: Date): Promise<LinkRecord[]> {
    // An imported link's earlier clicks have no dates, so its time begins with the import.
    const old = links.filter(
      (link) => !link.archived && !link.deleted_at && (link.imported_at ?? link.created_at) < since,
    );
    const clicked = await this.totals.clickedSince(old.map(keyOf), since);
    return old.filter((_link, i) => !clicked[i]);
  }

  private async archive(due: LinkRecord[]): Promise<void> {
    await this.store.revise(ACTOR, async (transaction) =>
      (await lockLinks(transaction, due)).map((link): Revision => [
        link,
        Object.assign({}, link, { archived: true as const }),
      ]),
    );
  }

  private async purge(due: LinkRecord[], cutoff: Date): Promise<void> {
    await this.store.revise(ACTOR, async (transaction) => {
      const quotas = await Quotas.lock(
        transaction,
        due.map(({ account_id }) => account_id),
      );
      // An expired link may have been revived since the page was read.
      const links = (await lockLinks(transaction, due)).filter((link) => isPurgeable(link, cutoff));
      for (const link of links) quotas.charge(link.account_id, -usageOf(link).links, -usageOf(link).bytes);
      quotas.save(transaction);
      await transaction.query(ERASE_HISTORY, columnsOf(links, 'code', 'domain_id'));
      const erased = { long_url: '', host: '', expired_url: null, expired_host: null, meta: null };
      return links.map((link): Revision => [
        link,
        Object.assign({}, link, erased, { deleted_at: link.deleted_at ?? new Date() }),
      ]);
    });
  }
}

/** An expired link with an expired_url is still in use. */
function isPurgeable({ long_url, deleted_at, expires_at, expired_url }: LinkRecord, cutoff: Date): boolean {
  const endedAt = deleted_at ?? (expired_url ? null : expires_at);
  return long_url !== '' && endedAt !== null && endedAt < cutoff;
}
