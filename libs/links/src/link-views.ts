import { Injectable } from '@nestjs/common';
import { Domains } from './domains/domains.js';
import { stateOf, type LinkRecord } from './link-record.js';
import type { Link } from './link-schemas.js';

/** Links as callers see them. */
@Injectable()
export class LinkViews {
  constructor(private readonly domains: Domains) {}

  async ofStored(links: LinkRecord[]): Promise<Link[]> {
    await this.domains.learn(links.map(({ domain_id }) => domain_id));
    return links.map((link) => this.of(link));
  }

  of(link: LinkRecord): Link {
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
    };
  }
}
