import { blockedAmong } from '@keywell/abuse';
import type { Quotas } from '@keywell/accounts';
import { columnsOf, lookUp, type Session } from '@keywell/database';
import type { Refusal } from '@keywell/errors';
import { IN_STATE, keyOf, stateOf, usageOf, type LinkRecord } from '../link-record.js';
import { aliasTaken, blockedDestination } from '../link-refusals.js';
import { findLinks } from '../link-sql.js';
import type { Draft } from './order.js';

// The "+ 0" and the coalesce keep the planner off the indexes that would read all of the account's links, or all links.
const FIND_LIVE = `
  SELECT link.* FROM unnest($1::integer[], $2::integer[], $3::text[]) AS wanted (account, domain, url), ${lookUp(`
     SELECT * FROM links.links
     WHERE hashtextextended(long_url, account_id) = hashtextextended(wanted.url, wanted.account)
       AND long_url = wanted.url AND account_id + 0 = wanted.account AND domain_id + 0 = wanted.domain
       AND coalesce(${IN_STATE.active}, false)
     LIMIT 1`)} AS link`;

const FIND_IMPORTED = `
  SELECT link.* FROM unnest($1::text[]) AS wanted, ${lookUp('SELECT * FROM links.links WHERE import_key = wanted LIMIT 1')} AS link`;

const purposeOf = ({ account_id, domain_id, long_url }: LinkRecord): string =>
  `${account_id} ${domain_id} ${long_url}`;

/** Between accounts that want the same alias, it is the KGS that decides. */
const aliasOf = (link: LinkRecord): string => `${link.account_id} ${keyOf(link)}`;

/** Decides drafts one after another, each in the light of those before it. */
export class Admission {
  readonly admitted: LinkRecord[] = [];
  private readonly admittedAliases = new Map<string, LinkRecord>();

  private constructor(
    private readonly quotas: Quotas,
    private readonly blocked: Set<string | null>,
    private readonly stored: Map<string, LinkRecord>,
    private readonly byImportKey: Map<string | null, LinkRecord>,
    /** Absent when no draft wants to reuse a live link. */
    private readonly liveByPurpose?: Map<string, LinkRecord>,
  ) {}

  /** Reads all that the decisions need. Under the accounts' locks it stays true until the commit. */
  static async prepare(
    session: Session,
    usage: Quotas | Promise<Quotas>,
    drafts: Draft[],
  ): Promise<Admission> {
    const linksOf = (wanted: (draft: Draft) => unknown): LinkRecord[] =>
      drafts.filter(wanted).map(({ link }) => link);
    const find = (
      sql: string,
      links: LinkRecord[],
      ...columns: (keyof LinkRecord)[]
    ): Promise<LinkRecord[]> | undefined =>
      links.length > 0 ? session.query<LinkRecord>(sql, columnsOf(links, ...columns)) : undefined;

    const [quotas, blocked, existing, imported, live] = await Promise.all([
      usage,
      blockedAmong(
        session,
        drafts.flatMap(({ link }) => [link.host, link.expired_host]),
      ),
      findLinks(
        session,
        linksOf(({ isAlias }) => isAlias),
      ),
      find(
        FIND_IMPORTED,
        linksOf(({ link }) => link.import_key),
        'import_key',
      ),
      find(
        FIND_LIVE,
        linksOf(({ reuse, isAlias }) => reuse === 'live' && !isAlias),
        'account_id',
        'domain_id',
        'long_url',
      ),
    ]);
    return new Admission(
      quotas,
      blocked,
      new Map(existing.map((link) => [keyOf(link), link])),
      new Map(imported?.map((link) => [link.import_key, link])),
      live && new Map(live.map((link) => [purposeOf(link), link])),
    );
  }

  /** Whether the same account's earlier draft has this alias. */
  repeats({ link }: Draft): boolean {
    return this.admittedAliases.has(aliasOf(link));
  }

  /** The draft's own link if it is to be created, a link to return in its place, or why neither. */
  decide(draft: Draft): LinkRecord | Refusal {
    const decision = this.objection(draft) ?? this.admit(draft);
    draft.isNew = decision === draft.link;
    return decision;
  }

  /** A reason not to create the link that has nothing to do with quotas: a refusal, or a link that will do. */
  objection(draft: Draft): LinkRecord | Refusal | undefined {
    const { link, isAlias, reuse } = draft;
    const blocked = blockedDestination(link, this.blocked);
    if (blocked) return blocked;
    if (link.import_key) return this.byImportKey.get(link.import_key);
    if (!isAlias) return reuse === 'live' ? this.liveByPurpose?.get(purposeOf(link)) : undefined;
    const holder = this.stored.get(keyOf(link)) ?? this.admittedAliases.get(aliasOf(link));
    return holder && (willDo(holder, draft) ? holder : aliasTaken(link.code));
  }

  private admit({ link, isAlias }: Draft): LinkRecord | Refusal {
    const { links, bytes } = usageOf(link);
    const overQuota = this.quotas.charge(link.account_id, links, bytes);
    if (overQuota) return overQuota;
    if (isAlias) this.admittedAliases.set(aliasOf(link), link);
    if (link.import_key) this.byImportKey.set(link.import_key, link);
    if (this.liveByPurpose && stateOf(link) === 'active') this.liveByPurpose.set(purposeOf(link), link);
    this.admitted.push(link);
    return link;
  }
}

function willDo(holder: LinkRecord, { link, reuse }: Draft): boolean {
  if (!reuse || holder.long_url !== link.long_url) return false;
  if (reuse !== 'imported by anyone' && holder.account_id !== link.account_id) return false;
  return reuse === 'live' ? stateOf(holder) === 'active' : !holder.deleted_at === !link.deleted_at;
}
