import { scopeOf, type Caller } from '@keywell/accounts';
import { LinksDatabase } from '@keywell/database';
import { plainText, Refusal, timestamp } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Domains } from '../domains/domains.js';
import type { LinkRecord } from '../link-record.js';
import type { Link, LinkFilter, LinkPage, LinkQuery } from '../link-schemas.js';
import { LinkViews } from '../link-views.js';
import { PageQuery, type Marked, type Position, type Selection } from './page-query.js';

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

  /** Every page. Each is a short query of its own. A search gives the archived links after the others. */
  async *all(caller: Caller, filter: LinkFilter): AsyncGenerator<Link[]> {
    const selection = await this.select(caller, filter);
    if (!filter.search || filter.archived !== undefined) yield* this.pages(selection);
    else for (const archived of [false, true]) yield* this.pages({ ...selection, archived });
  }

  private async *pages(selection: Selection): AsyncGenerator<Link[]> {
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

  /** A common text is quickest to find by reading links in order, and a rare one in the index. */
  private async find(selection: Selection, count: number): Promise<LinkRecord[]> {
    const found: LinkRecord[] = [];
    let { after } = selection;
    const run = <Row = LinkRecord>(sql: (query: PageQuery) => string): Promise<Row[]> => {
      const query = new PageQuery({ ...selection, after }, count - found.length);
      return this.database.query<Row>(sql(query), query.parameters);
    };
    if (!selection.search) return run((query) => query.inOrder());
    for (;;) {
      const stretch = await run<Marked>((query) => query.inStretch());
      const hits = stretch.filter(({ is_hit }) => is_hit);
      after = stretch.find(({ is_last }) => is_last);
      if (found.push(...hits) === count || !after) return found;
      // Archived links are not in the index.
      if (hits.length === 0 && !selection.archived)
        return found.concat(await run((query) => query.throughIndex()));
    }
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
