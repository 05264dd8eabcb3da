import { Readable } from 'node:stream';
import { scopeOf, type Caller } from '@keywell/accounts';
import { LinksDatabase, type Session } from '@keywell/database';
import { plainText, Refusal, timestamp } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Domains } from '../domains/domains.js';
import type { LinkRecord } from '../link-record.js';
import type { Link, LinkFilter, LinkPage, LinkQuery } from '../link-schemas.js';
import { LinkViews } from '../link-views.js';
import { PageQuery, type Marked, type Position, type Selection } from './page-query.js';

const FULL_PAGE = 400;

type Way = 'inOrder' | 'inStretch' | 'throughIndex';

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
    if (!filter.search || filter.archived !== undefined) yield* this.viewedPages(selection);
    else for (const archived of [false, true]) yield* this.viewedPages({ ...selection, archived });
  }

  /** Both stages read ahead, so that the database works while the caller does. */
  private viewedPages(selection: Selection): AsyncIterable<Link[]> {
    const pages = Readable.from(this.pages(selection), { highWaterMark: 1 });
    return pages.map((page: LinkRecord[]) => this.views.ofStored(page), { concurrency: 2 });
  }

  private async *pages(selection: Selection): AsyncGenerator<LinkRecord[]> {
    let after: Position | undefined;
    do {
      const page = await this.find({ ...selection, after }, FULL_PAGE);
      yield page;
      after = page[FULL_PAGE - 1];
    } while (after);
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
    const run = <Row = LinkRecord>(way: Way): Promise<Row[]> =>
      this.read<Row>(new PageQuery({ ...selection, after }, count - found.length), way);
    if (!selection.search) return run('inOrder');
    for (;;) {
      const stretch = await run<Marked>('inStretch');
      const hits = stretch.filter(({ is_hit }) => is_hit);
      after = stretch.find(({ is_last }) => is_last);
      if (found.push(...hits) === count || !after) return found;
      // Archived links are not in the index.
      if (hits.length === 0 && !selection.archived) return found.concat(await run('throughIndex'));
    }
  }

  private read<Row>(query: PageQuery, way: Way): Promise<Row[]> {
    const work = (transaction: Session): Promise<Row[]> => {
      // Statistics from before an import would have all of the account's links sorted again for each page.
      if (way !== 'throughIndex' && query.hasIndexInOrder)
        transaction.send('SET LOCAL enable_sort = off; SET LOCAL jit = off');
      return transaction.query<Row>(query[way](), query.parameters);
    };
    return this.database.transaction(work, { beginsWithReads: true });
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
