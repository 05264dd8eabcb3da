import { blockedAmong, Blocklist } from '@keywell/abuse';
import { waitForWriters } from '@keywell/accounts';
import { LinksDatabase, lookUp } from '@keywell/database';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import type { LinkKey, LinkRecord } from '../link-record.js';
import { lockLinks } from '../link-sql.js';
import { LinkStore, type Revision } from '../link-store.js';

const PAGE = 500;

// A link that is taken down leaves these indexes, so each page begins where the last one ended.
const LEADING_TO = ['host', 'expired_host'].map(
  (column) => `
    SELECT link.* FROM (SELECT reverse('.' || name) COLLATE "C" AS prefix FROM unnest($1::text[]) AS name) AS blocked,
      ${lookUp(`
        SELECT code, domain_id FROM links.links
        WHERE takedown IS NULL AND ${column} IS NOT NULL AND reverse('.' || ${column}) >= prefix AND reverse('.' || ${column}) < prefix || chr(127)
        ORDER BY reverse('.' || ${column}) LIMIT ${PAGE}`)} AS link
    LIMIT ${PAGE}`,
);

const BLOCKED = `
  SELECT code, domain_id FROM links.links WHERE takedown = 'blocklist' AND (code, domain_id) > ($1, $2)
  ORDER BY code, domain_id LIMIT ${PAGE}`;

/** Takes existing links down when their host is blocked, and brings them back when it no longer is. */
@Injectable()
export class BlocklistEnforcer extends BackgroundService {
  // Finishes what a crash cut short.
  protected readonly job = new BackgroundJob('Applying the blocklist', 5_000, (signal) =>
    this.catchUp(signal),
  );

  constructor(
    private readonly database: LinksDatabase,
    private readonly blocklist: Blocklist,
    private readonly store: LinkStore,
  ) {
    super();
  }

  /** Waits for a change to the blocklist, and then until the links have followed it. */
  async after<Result>(change: Promise<Result>): Promise<Result> {
    const result = await change;
    await this.catchUp();
    return result;
  }

  private async catchUp(signal?: AbortSignal): Promise<void> {
    while (!signal?.aborted) {
      const changes = await this.blocklist.pendingChanges();
      if (changes.length === 0) return;
      // A write that read the list before it changed may not have committed yet.
      await waitForWriters(this.database);
      for (const { added } of changes)
        if (added) for (const sql of LEADING_TO) await this.takeDown(sql, added);
      if (changes.some(({ added }) => !added)) await this.bringBack();
      await this.blocklist.settle(changes);
    }
  }

  private async takeDown(leadingTo: string, added: string[]): Promise<void> {
    for (;;) {
      // A host may have been removed again by now, and then its links would be found for ever.
      const hosts = await this.database.session((session) => blockedAmong(session, added));
      const page = await this.database.query<LinkKey>(leadingTo, [[...hosts]]);
      if (page.length === 0) return;
      await this.judge(page);
    }
  }

  private async bringBack(): Promise<void> {
    for (let last: LinkKey | undefined = { code: '', domain_id: 0 }; last;) {
      const page: LinkKey[] = await this.database.query<LinkKey>(BLOCKED, [last.code, last.domain_id]);
      if (page.length > 0) await this.judge(page);
      last = page[PAGE - 1];
    }
  }

  private async judge(keys: LinkKey[]): Promise<void> {
    await this.store.revise('blocklist', async (transaction) => {
      const links = (await lockLinks(transaction, keys)).filter(
        ({ takedown }) => !takedown || takedown === 'blocklist',
      );
      const blocked = await blockedAmong(
        transaction,
        links.flatMap(({ host, expired_host }) => [host, expired_host]),
      );
      return links.map((link): Revision => {
        const takedown: LinkRecord['takedown'] =
          blocked.has(link.host) || blocked.has(link.expired_host) ? 'blocklist' : null;
        return [link, Object.assign({}, link, { takedown })];
      });
    });
  }
}
