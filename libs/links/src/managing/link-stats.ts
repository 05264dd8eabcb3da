import { scopeOf, type Caller } from '@keywell/accounts';
import { Statistics, type statsSchemas } from '@keywell/clicks';
import { LinksDatabase } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import { keyOf, parseKey } from '../link-record.js';
import type { AccountStats, AccountStatsQuery, LinkStatsQuery } from '../link-schemas.js';
import { findLinks } from '../link-sql.js';
import { LinkViews } from '../link-views.js';
import { LinkFinder } from './link-finder.js';

/** Statistics, for those who may see them. They outlive a link's expiry and deletion. */
@Injectable()
export class LinkStats {
  constructor(
    private readonly database: LinksDatabase,
    private readonly statistics: Statistics,
    private readonly finder: LinkFinder,
    private readonly views: LinkViews,
  ) {}

  async ofLink(caller: Caller, code: string, query: LinkStatsQuery): Promise<statsSchemas.Stats> {
    return this.statistics.ofLink(
      keyOf(await this.finder.owned(caller, { code, domain: query.domain })),
      query,
    );
  }

  async ofAccount(
    caller: Caller,
    { account_id = caller.accountId, ...query }: AccountStatsQuery,
  ): Promise<AccountStats> {
    scopeOf(caller, account_id);
    const { stats, topLinks } = await this.statistics.ofAccount(account_id, query);
    const found = await this.database.session((session) =>
      findLinks(
        session,
        topLinks.map(({ name }) => parseKey(name)),
      ),
    );
    const views = await this.views.ofStored(found);
    const byKey = new Map(
      found.map((link, i) => [keyOf(link), link.account_id === account_id ? views[i] : undefined]),
    );
    const top_links = topLinks.flatMap(({ name, clicks }) => {
      const link = byKey.get(name);
      return link
        ? [
            {
              short_url: link.short_url,
              short_code: link.short_code,
              domain: link.domain,
              long_url: link.long_url,
              title: link.title,
              clicks,
            },
          ]
        : [];
    });
    return { ...stats, top_links };
  }
}
