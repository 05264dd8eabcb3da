import { Quotas, type Caller } from '@keywell/accounts';
import { LinksDatabase } from '@keywell/database';
import { attempt, Refusal } from '@keywell/errors';
import type { ClaimResult } from '@keywell/key-client';
import { Batcher } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { parseAlias } from '../alias.js';
import { Domains } from '../domains/domains.js';
import type { LinkRecord } from '../link-record.js';
import { aliasTaken } from '../link-refusals.js';
import { findLinks } from '../link-sql.js';
import { Admission } from './admission.js';
import { KeySources } from './key-sources.js';
import { draftsOf, isDraft, ORDER_LIMITS, type Order } from './order.js';
import { Receipts } from './receipts.js';

/** An alias, its place in an order, and why the rehearsal refused it if it did. */
interface Candidate {
  link: LinkRecord;
  order: Order;
  index: number;
  refusal?: Refusal;
}

/** Claims an order's aliases from the KGS, and puts a refusal in the place of each that it can't have. */
@Injectable()
export class AliasClaims {
  private readonly batcher = new Batcher<Order, void>((orders) => this.claimTogether(orders), ORDER_LIMITS);

  constructor(
    private readonly database: LinksDatabase,
    private readonly domains: Domains,
    private readonly keys: KeySources,
  ) {}

  claim(order: Order): Promise<void> {
    return this.batcher.add(order);
  }

  /** Why the caller could not have this alias, if there is a reason. It claims nothing. */
  async check({ accountId }: Caller, text: string, domainName?: string): Promise<Refusal | undefined> {
    await this.domains.learn([domainName]);
    const domain = this.domains.named(domainName);
    const code = attempt(() => parseAlias(text));
    if (code instanceof Refusal) return code;
    const [existing] = await this.database.session((session) =>
      findLinks(session, [{ code, domain_id: domain.id }]),
    );
    if (existing) return aliasTaken(code);
    const [result] = await this.keys.claim(domain, [code], { holder: String(accountId), validateOnly: true });
    return refusalOf(result!);
  }

  // A claim is for good, so it is made only for a link that would be stored as things stand.
  private async claimTogether(orders: Order[]): Promise<(Error | undefined)[]> {
    const failures = new Map<Order, Error>();
    let candidates = await this.rehearse(orders);
    if (candidates.some(({ refusal }) => refusal?.code === 'quota_exceeded')) {
      // Aliases that the KGS would refuse must not use up the quota of those after them.
      await this.ask(candidates, true, failures);
      candidates = await this.rehearse(orders.filter((order) => !failures.has(order)));
    }
    for (const { order, index, refusal } of candidates) if (refusal) order.items[index] = refusal;
    await this.ask(
      candidates.filter(({ refusal }) => !refusal),
      false,
      failures,
    );
    return orders.map((order) => failures.get(order));
  }

  private rehearse(orders: Order[]): Promise<Candidate[]> {
    return this.database.session(async (session) => {
      const receipts = await Receipts.find(session, orders);
      const fresh = orders.filter((order) => !receipts.answer(order));
      const quotas = Quotas.read(
        session,
        fresh.map(({ accountId }) => accountId),
      );
      const admission = await Admission.prepare(session, quotas, draftsOf(fresh));
      return fresh.flatMap((order) =>
        order.items.flatMap((item, index): Candidate[] => {
          if (!isDraft(item)) return [];
          // A repeat shares the KGS's answer, and is then refused or reused by the writer.
          const decision = admission.repeats(item) ? item.link : admission.decide(item);
          const refusal = decision instanceof Refusal ? decision : undefined;
          return item.isAlias && (refusal ?? decision === item.link)
            ? [{ link: item.link, order, index, refusal }]
            : [];
        }),
      );
    });
  }

  /** One call for each holder and scope. When one fails, so do the orders that have a part in it. */
  private async ask(
    candidates: Candidate[],
    validateOnly: boolean,
    failures: Map<Order, Error>,
  ): Promise<void> {
    const calls = new Map<string, Candidate[]>();
    for (const candidate of candidates) {
      const id = `${candidate.link.account_id} ${candidate.link.domain_id}`;
      (calls.get(id) ?? calls.set(id, []).get(id)!).push(candidate);
    }
    const claims = [...calls.values()].map(async (call) => {
      const { account_id, domain_id } = call[0]!.link;
      const codes = call.map(({ link }) => link.code);
      try {
        const results = await this.keys.claim(this.domains.withId(domain_id), codes, {
          holder: String(account_id),
          validateOnly,
        });
        call.forEach(({ link, order, index }, i) => {
          order.items[index] = refusalOf(results[i]!, link) ?? order.items[index]!;
        });
      } catch (error) {
        for (const { order } of call) failures.set(order, error as Error);
      }
    });
    await Promise.all(claims);
  }
}

/** An imported code is in print already, so it is kept even if the pool has leased it, as long as no link has it. */
export function refusalOf({ key, outcome }: ClaimResult, link?: LinkRecord): Refusal | undefined {
  if (outcome === 'granted' || (outcome === 'leased' && link?.imported_at)) return undefined;
  if (outcome === 'reserved') return new Refusal('invalid', 'alias_reserved', `"${key}" is a reserved word`);
  if (outcome === 'invalid') return new Refusal('invalid', 'alias_invalid', `"${key}" can't be a code`);
  return aliasTaken(key);
}
