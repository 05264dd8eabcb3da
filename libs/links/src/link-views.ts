import { ClickTotals } from '@keywell/clicks';
import { within } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { Domains } from './domains/domains.js';
import { keyOf, stateOf, type LinkRecord } from './link-record.js';
import type { Link } from './link-schemas.js';

/** Links can be managed while the store of clicks is away. */
const CLICKS_WITHIN_MS = 2_000;

/** Links as callers see them. */
@Injectable()
export class LinkViews {
  constructor(
    private readonly domains: Domains,
    private readonly totals: ClickTotals,
  ) {}

  async ofStored(links: LinkRecord[]): Promise<Link[]> {
    await this.domains.learn(links.map(({ domain_id }) => domain_id));
    return this.withClicks(links.map((link) => this.of(link, null)));
  }

  /** Fills in the clicks that are not known yet, which no transaction on links may wait for. */
  async withClicks<Item extends Link | Error>(items: Item[]): Promise<Item[]> {
    const links = items.filter(
      (item): item is Item & Link => !(item instanceof Error) && item.clicks === null,
    );
    if (links.length === 0) return items;
    const keys = links.map(({ short_code, domain }) =>
      keyOf({ code: short_code, domain_id: this.domains.named(domain).id }),
    );
    const clicks = await within(CLICKS_WITHIN_MS, this.totals.of(keys)).catch(() => undefined);
    const counted = new Map<Item, Item>(
      links.map((link, i) => [link, { ...link, clicks: clicks?.[i] ?? null }]),
    );
    return items.map((item) => counted.get(item) ?? item);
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
      version: link.version,
      clicks,
    };
  }
}
