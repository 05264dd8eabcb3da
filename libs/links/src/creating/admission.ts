import { blockedAmong } from '@keywell/abuse';
import type { Quotas } from '@keywell/accounts';
import { columnsOf, type Session } from '@keywell/database';
import type { Refusal } from '@keywell/errors';
import { bytesOf, IN_STATE, keyOf, stateOf, type LinkRecord } from '../link-record.js';
import { aliasTaken, blockedDestination } from '../link-refusals.js';
import { findLinks } from '../link-sql.js';
import type { Draft } from './order.js';

// The "+ 0" keeps the planner off the index that would read all of the account's links.
const FIND_LIVE = `
  SELECT link.* FROM unnest($1::integer[], $2::integer[], $3::text[]) AS wanted (account, domain, url), LATERAL
    (SELECT * FROM links.links
     WHERE hashtextextended(long_url, account_id) = hashtextextended(wanted.url, wanted.account)
       AND long_url = wanted.url AND account_id + 0 = wanted.account AND domain_id + 0 = wanted.domain AND ${IN_STATE.active}
     LIMIT 1) AS link`;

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
    /** Absent when no draft wants to reuse a link. */
    private readonly liveByPurpose?: Map<string, LinkRecord>,
  ) {}

  /** Reads all that the decisions need. Under the accounts' locks it stays true until the commit. */
  static async prepare(session: Session, quotas: Quotas, drafts: Draft[]): Promise<Admission> {
    const linksOf = (wanted: (draft: Draft) => boolean): LinkRecord[] =>
      drafts.filter(wanted).map(({ link }) => link);
    const blocked = await blockedAmong(
      session,
      drafts.flatMap(({ link }) => [link.host, link.expired_host]),
    );
    const existing = await findLinks(
      session,
      linksOf(({ isAlias }) => isAlias),
    );
    const reusing = linksOf(({ reuseExisting, isAlias }) => reuseExisting && !isAlias);
    const live =
      reusing.length > 0
        ? await session.query<LinkRecord>(
            FIND_LIVE,
            columnsOf(reusing, 'account_id', 'domain_id', 'long_url'),
          )
        : undefined;
    return new Admission(
      quotas,
      blocked,
      new Map(existing.map((link) => [keyOf(link), link])),
      live && new Map(live.map((link) => [purposeOf(link), link])),
    );
  }

  /** Whether the same account's earlier draft has this alias. */
  repeats({ link }: Draft): boolean {
    return this.admittedAliases.has(aliasOf(link));
  }

  /** The draft's own link if it is to be created, a link to return in its place, or why neither. */
  decide({ link, isAlias, reuseExisting }: Draft): LinkRecord | Refusal {
    const blocked = blockedDestination(link, this.blocked);
    if (blocked) return blocked;

    const holder = isAlias && (this.stored.get(keyOf(link)) ?? this.admittedAliases.get(aliasOf(link)));
    if (holder) {
      const serves = reuseExisting && purposeOf(holder) === purposeOf(link) && stateOf(holder) === 'active';
      return serves ? holder : aliasTaken(link.code);
    }
    const live = reuseExisting && !isAlias && this.liveByPurpose?.get(purposeOf(link));
    if (live) return live;

    const overQuota = this.quotas.charge(link.account_id, 1, bytesOf(link));
    if (overQuota) return overQuota;
    if (isAlias) this.admittedAliases.set(aliasOf(link), link);
    if (this.liveByPurpose && stateOf(link) === 'active') this.liveByPurpose.set(purposeOf(link), link);
    this.admitted.push(link);
    return link;
  }
}
