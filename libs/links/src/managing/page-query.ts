import { IN_STATE, type LinkRecord } from '../link-record.js';
import type { LinkFilter } from '../link-schemas.js';
import { linkOf } from '../link-sql.js';

/** How many links a search reads in one query. */
const STRETCH = 5_000;

export type Position = Pick<LinkRecord, 'created_at' | 'code' | 'domain_id'>;

export type Marked = LinkRecord & { is_hit: boolean; is_last: boolean };

export interface Selection extends Omit<LinkFilter, 'domain' | 'account_id'> {
  account: number | 'all';
  domainId?: number;
  after?: Position;
}

const newestFirst = (table: string): string =>
  `ORDER BY ${table}.created_at DESC, ${table}.code DESC, ${table}.domain_id DESC`;

/** The SQL for one page of links. Callers' values go only into `parameters`. */
export class PageQuery {
  readonly parameters: unknown[] = [];

  constructor(
    private readonly selection: Selection,
    private readonly count: number,
  ) {}

  /** The indexes of these two states are in the order of starts and expiries, and not of pages. */
  get hasIndexInOrder(): boolean {
    return this.selection.state !== 'expired' && this.selection.state !== 'scheduled';
  }

  /** Everything but the search, read along an index. */
  inOrder(count = this.count): string {
    const { tag } = this.selection;
    if (!tag) {
      return `SELECT * FROM links.links AS link WHERE ${this.placed('link')} AND ${this.inState()} ${newestFirst('link')} LIMIT ${count}`;
    }
    return `
      SELECT link.* FROM
        (SELECT * FROM links.link_tags AS tagged
         WHERE tag = ${this.bind(tag)} AND ${this.placed('tagged')} ${newestFirst('tagged')}) AS tagged,
        ${linkOf('tagged')} AS link
      WHERE ${this.inState()} ${newestFirst('tagged')} LIMIT ${count}`;
  }

  /** Searches the next few links by reading them. The last of them comes too, to go on from. */
  inStretch(): string {
    const marked = `
      SELECT *, ${this.matches()} AS is_hit, row_number() OVER (${newestFirst('link')}) = ${STRETCH} AS is_last
      FROM (${this.inOrder(STRETCH)}) AS link`;
    return `SELECT * FROM (${marked}) AS link WHERE is_hit OR is_last ${newestFirst('link')} LIMIT ${this.count}`;
  }

  /** The index and its backlog only suggest links. Each is then checked as it now is. */
  throughIndex(): string {
    const { search, tag } = this.selection;
    const pattern = `lower(${this.bind(`%${search!.replaceAll(/[\\%_]/g, '\\$&')}%`)})`;
    return `
      SELECT link.* FROM
        (SELECT DISTINCT * FROM
          (SELECT created_at, code, domain_id FROM links.search_index AS indexed
           WHERE line LIKE ${pattern} AND ${this.placed('indexed')}
           UNION ALL
           SELECT link.created_at, link.code, link.domain_id
           FROM links.search_backlog,
             unnest(codes, domain_ids, string_to_array(lines, E'\\n')) AS waiting (code, domain_id, line),
             ${linkOf('waiting')} AS link
           WHERE strpos(lines, lower(${this.bind(search)})) > 0 AND line LIKE ${pattern} AND ${this.placed('link')}
          ) AS found ${newestFirst('found')}) AS found,
        ${linkOf('found')} AS link
      WHERE ${this.matches()} AND ${this.inState()} ${tag ? `AND ${this.bind(tag)} = ANY(tags)` : ''}
      ${newestFirst('found')} LIMIT ${this.count}`;
  }

  /** The conditions on what never changes about a link, which tags and the search index repeat. */
  private placed(table: string): string {
    const { account, domainId, from, to, after } = this.selection;
    const conditions = ['true'];
    if (account !== 'all') conditions.push(`${table}.account_id = ${this.bind(account)}`);
    if (domainId !== undefined) conditions.push(`${table}.domain_id = ${this.bind(domainId)}`);
    if (from) conditions.push(`${table}.created_at >= ${this.bind(from)}`);
    if (to) conditions.push(`${table}.created_at < ${this.bind(to)}`);
    if (after) {
      const values = [after.created_at, after.code, after.domain_id].map((value) => this.bind(value));
      conditions.push(`(${table}.created_at, ${table}.code, ${table}.domain_id) < (${values.join(', ')})`);
    }
    return conditions.join(' AND ');
  }

  private inState(): string {
    const { state, archived } = this.selection;
    const condition = state ? IN_STATE[state] : 'deleted_at IS NULL';
    return archived === undefined ? condition : `${condition} AND archived${archived ? '' : ' IS NULL'}`;
  }

  private matches(): string {
    const text = this.bind(this.selection.search);
    return `(strpos(link.code, ${text}) > 0 OR strpos(lower(concat_ws(E'\\n', long_url, title)), lower(${text})) > 0)`;
  }

  private bind(value: unknown): string {
    return `$${this.parameters.push(value)}`;
  }
}
