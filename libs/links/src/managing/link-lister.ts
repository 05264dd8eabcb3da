import { scopeOf, type Caller } from '@keywell/accounts';
import { LinksDatabase } from '@keywell/database';
import { plainText, Refusal, timestamp } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Domains } from '../domains/domains.js';
import type { LinkRecord } from '../link-record.js';
import type { Link, LinkFilter, LinkPage, LinkQuery } from '../link-schemas.js';
import { LinkViews } from '../link-views.js';
import { PageQuery, type Position, type Selection } from './page-query.js';

const FULL_PAGE = 1_000;

const position = z.tuple([
  timestamp,
  z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1),
  plainText(512),
]);

/** Pages through links, newest first. */
@Injectable()
export class LinkLister {
  constructor(
    private readonly database: LinksDatabase,
    private readonly domains: Domains,
    private readonly views: LinkViews,
  ) {}

  async list(caller: Caller, { limit, cursor, archived = false, ...filter }: LinkQuery): Promise<LinkPage> {
    const selection = await this.select(caller, { ...filter, archived });
    const found = await this.find(
      { ...selection, after: cursor ? readCursor(cursor) : undefined },
      limit + 1,
    );
    return {
      links: await this.views.ofStored(found.slice(0, limit)),
      next_cursor: found.length > limit ? writeCursor(found[limit - 1]!) : null,
    };
  }

  /** Every page. Each is a short query of its own. */
  async *all(caller: Caller, filter: LinkFilter): AsyncGenerator<Link[]> {
    const selection = await this.select(caller, filter);
    let page = await this.find(selection, FULL_PAGE);
    while (page.length > 0) {
      const after = page[FULL_PAGE - 1];
      const [links, next] = await Promise.all([
        this.views.ofStored(page),
        after ? this.find({ ...selection, after }, FULL_PAGE) : [],
      ]);
      yield links;
      page = next;
    }
  }

  private async select(caller: Caller, { domain, account_id, ...filter }: LinkFilter): Promise<Selection> {
    await this.domains.learn([domain]);
    return {
      ...filter,
      account: scopeOf(caller, account_id),
      domainId: domain ? this.domains.named(domain).id : undefined,
    };
  }

  private async find(selection: Selection, count: number): Promise<LinkRecord[]> {
    const run = (sql: (query: PageQuery) => string): Promise<LinkRecord[]> => {
      const query = new PageQuery(selection, count);
      return this.database.query<LinkRecord>(sql(query), query.parameters);
    };
    if (!selection.search) return run((query) => query.inOrder());
    // Archived links are not in the search index.
    if (selection.archived !== false) return run((query) => query.byReading('all'));
    // A common text fills the page from the newest links at once, while a rare one is quick in the index.
    const recent = await run((query) => query.byReading('newest'));
    if (recent.length === count || (await run((query) => query.pastNewest())).length === 0) return recent;
    return run((query) => query.throughIndex());
  }
}

function writeCursor({ created_at, domain_id, code }: Position): string {
  return Buffer.from([created_at.toISOString(), domain_id, code].join('\n')).toString('base64url');
}

function readCursor(cursor: string): Position {
  const { data } = position.safeParse(Buffer.from(cursor, 'base64url').toString().split('\n'));
  if (!data) throw new Refusal('invalid', 'cursor_invalid', "cursor: must be an earlier page's next_cursor");
  const [created_at, domain_id, code] = data;
  return { created_at, domain_id, code };
}
