import { hash } from 'node:crypto';
import { ANONYMOUS, type Caller } from '@keywell/accounts';
import { attempt, parseInput, Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { parseAlias } from '../alias.js';
import { Domains } from '../domains/domains.js';
import { applyFields, blankLink } from '../link-fields.js';
import { newLink, type Link, type NewLink } from '../link-schemas.js';
import { LinkViews } from '../link-views.js';
import { AliasClaims } from './alias-claims.js';
import { KeySources } from './key-sources.js';
import { LinkWriter } from './link-writer.js';
import { isDraft, type Draft, type Order, type Outcome } from './order.js';

/** An alias is for good, and the rest is stored or shown for an owner that an anonymous link doesn't have. */
const ANONYMOUS_FIELDS = ['long_url', 'url', 'expires_at'];

/** Creates links: checks each request, gets it a code, and has it stored. */
@Injectable()
export class Shortener {
  constructor(
    private readonly domains: Domains,
    private readonly keys: KeySources,
    private readonly aliases: AliasClaims,
    private readonly writer: LinkWriter,
    private readonly views: LinkViews,
  ) {}

  async shorten(caller: Caller, request: NewLink, idempotencyKey?: string): Promise<Link> {
    if (caller === ANONYMOUS) checkAnonymous(request, idempotencyKey);
    const [outcome] = await this.place(caller, [request], receiptFor(idempotencyKey, request));
    if (outcome instanceof Refusal) throw outcome;
    return outcome!;
  }

  shortenMany(caller: Caller, bodies: unknown[], idempotencyKey?: string): Promise<Outcome[]> {
    const requests = bodies.map((body) => attempt(() => parseInput(newLink, body)));
    return this.place(caller, requests, receiptFor(idempotencyKey, requests));
  }

  private async place(
    caller: Caller,
    requests: (NewLink | Refusal)[],
    receipt: Order['receipt'],
  ): Promise<Outcome[]> {
    const names = requests.map((request) => (request instanceof Refusal ? null : request.domain));
    if (names.some(Boolean)) await this.domains.learn(names);
    const now = new Date();
    const items = requests.map((request) =>
      request instanceof Refusal ? request : attempt(() => this.draft(caller, request, now)),
    );
    const order = { accountId: caller.accountId, items, receipt };
    const drafts = items.filter(isDraft);
    // With a receipt even this goes on: a request that was good the first time may be stale when retried.
    if (drafts.length === 0 && !receipt) return items as Refusal[];

    await this.keys.assign(drafts);
    if (drafts.some(({ isAlias }) => isAlias)) await this.aliases.claim(order);
    const outcomes = await this.writer.write(order);
    return drafts.some(({ reuse }) => reuse) ? this.views.withClicks(outcomes) : outcomes;
  }

  private draft(caller: Caller, request: NewLink, now: Date): Draft {
    const { url, long_url = url, custom_alias, domain, reuse_existing = false } = request;
    if (long_url === undefined) throw new Refusal('invalid', 'invalid_request', 'long_url: is required');
    if (url !== undefined && url !== long_url) {
      throw new Refusal(
        'invalid',
        'invalid_request',
        'url: is another name for long_url, so give only one of them',
      );
    }
    const link = blankLink(caller, this.domains.named(domain).id, now);
    applyFields(link, url === undefined ? request : { ...request, long_url }, this.domains);
    if (custom_alias) link.code = parseAlias(custom_alias);
    return { link, isAlias: !!custom_alias, reuse: reuse_existing ? 'live' : undefined };
  }
}

/** `body` is as it was parsed, so the order of its fields makes no difference. */
function receiptFor(key: string | undefined, body: unknown): Order['receipt'] {
  return key === undefined ? undefined : { key, requestHash: hash('sha256', JSON.stringify(body), 'base64') };
}

function checkAnonymous(request: NewLink, idempotencyKey: string | undefined): void {
  const given = Object.entries({ ...request, 'Idempotency-Key': idempotencyKey }).filter(
    ([, value]) => value,
  );
  const [field] = given.find(([name]) => !ANONYMOUS_FIELDS.includes(name)) ?? [];
  if (field) throw new Refusal('unauthenticated', 'token_missing', `${field}: needs a token`);
}
