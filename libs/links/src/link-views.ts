import { ClickTotals } from '@keywell/clicks';
import { LinksDatabase } from '@keywell/database';
import { within } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { Domains } from './domains/domains.js';
import { keyOf, stateOf, type LinkRecord } from './link-record.js';
import type { Link } from './link-schemas.js';
import { findLinks } from './link-sql.js';

/** Links can be managed while the store of clicks is away. */
const CLICKS_WITHIN_MS = 2_000;

/** Links as callers see them. */
@Injectable()
export class LinkViews {
  constructor(
    private readonly database: LinksDatabase,
    private readonly domains: Domains,
    private readonly totals: ClickTotals,
  ) {}

  async ofStored(links: LinkRecord[]): Promise<Link[]> {
    if (links.length === 0) return [];
    await this.domains.learn(links.map(({ domain_id }) => domain_id));
    const clicks = await within(CLICKS_WITHIN_MS, this.totals.of(links.map(keyOf))).catch(() => undefined);
    return links.map((link, i) => this.of(link, clicks?.[i] ?? null));
  }

  /** Fills in the clicks of reused links, which the transaction that found them could not wait for. */
  async withClicks<Item extends Link | Error>(items: Item[]): Promise<Item[]> {
    const reused = items.filter(
      (item): item is Item & Link => !(item instanceof Error) && item.clicks === null,
    );
    if (reused.length === 0) return items;
    const keys = reused.map(({ short_code, domain }) => ({
      code: short_code,
      domain_id: this.domains.named(domain).id,
    }));
    const counted = await this.ofStored(await this.database.session((session) => findLinks(session, keys)));
    const clicks = new Map(counted.map((link) => [link.short_url, link.clicks]));
    return items.map((item) =>
      item instanceof Error || item.clicks !== null
        ? item
        : { ...item, clicks: clicks.get(item.short_url) ?? null },
    );
  }

  of(link: LinkRecord, clicks: number | null): Link {
    const domain = this.domains.withId(link.domain_id);
    return {
      short_url: `${domain.base_url}/${encodeURIComponent(link.code)}`,
      short_code: link.code,
      long_url: link.long_url,
      created_at: link.created_at.toISOString(),
      expires_at: link.expires_at && link.expires_at.toISOString(),
      domain: domain.host,
      account_id: link.account_id,
      state: stateOf(link),
      title: link.title,
      tags: link.tags ?? [],
      meta: link.meta ?? {},
      starts_at: link.starts_at && link.starts_at.toISOString(),
      expired_url: link.expired_url,
      redirect_status: link.redirect_status,
      forward_query: link.forward_query,
      disabled: link.disabled || link.takedown !== null,
      takedown: link.takedown,
      archived: link.archived === true,
      version: link.version,
      clicks: clicks === null ? null : clicks + (link.imported_clicks ?? 0),
    };
  }
}
