import { Injectable } from '@nestjs/common';
import { couldBeCode } from '../alias.js';
import { withQuery } from '../destination.js';
import type { Domain } from '../domains/domain-schemas.js';
import { ReputationChecks } from '../takedowns/reputation-checks.js';
import { LinkCache } from './link-cache.js';
import type { Target } from './target.js';

/** Browsers keep a permanent redirect for ever unless told otherwise, and then no edit would reach them. */
const PERMANENT_SECONDS = 3_600;

/** What a link pasted from prose drags along. */
const TRAILING_PUNCTUATION = /[.,;:!?)\]}>'"’”»。、\s]{1,8}$/u;

export type Answer =
  | {
      status: number;
      location: string;
      cacheControl: string;
      /** Present when the visit counts as a click. */ target?: Target;
    }
  | 'unknown'
  | 'gone';

/** Answers a visit to a short URL. */
@Injectable()
export class Redirects {
  constructor(
    private readonly cache: LinkCache,
    private readonly checks: ReputationChecks,
  ) {}

  /** Answers at once, with no promise, when the link is cached. `requestUrl` is the path and query as sent. */
  visit(domain: Domain, code: string, requestUrl: string): Answer | Promise<Answer> {
    const target = this.cache.get({ code, domain_id: domain.id });
    return target ? this.answer(domain, target, requestUrl) : this.lookUp(domain, code, requestUrl);
  }

  /** For a path that no link has. */
  unknown(domain: Domain, requestUrl: string): Answer {
    const { fallback_url } = domain;
    return fallback_url && requestUrl.startsWith('/')
      ? temporarily(fallback_url.replace(/\/$/, '') + requestUrl)
      : notFound(domain);
  }

  private async lookUp(domain: Domain, typed: string, requestUrl: string): Promise<Answer> {
    const composed = typed.normalize('NFC');
    for (const code of new Set([composed, composed.replace(TRAILING_PUNCTUATION, '')])) {
      const target = couldBeCode(code) && (await this.cache.load({ code, domain_id: domain.id }));
      if (target) return this.answer(domain, target, requestUrl);
    }
    return this.unknown(domain, requestUrl);
  }

  private answer(domain: Domain, target: Target, requestUrl: string): Answer {
    const { url, status, expiresAt, expiredUrl } = target;
    const now = Date.now();
    if (url === null) return 'gone';
    if (now < target.startsAt) return notFound(domain);
    this.checks.noteClick(target, now);
    if (expiresAt !== null && now >= expiresAt) return expiredUrl ? temporarily(expiredUrl) : 'gone';

    const queryAt = target.forwardQuery ? requestUrl.indexOf('?') + 1 : 0;
    const location =
      queryAt > 0 && queryAt < requestUrl.length ? withQuery(url, requestUrl.slice(queryAt)) : url;
    if (status === 302 || status === 307) return { status, location, cacheControl: 'no-store', target };
    const seconds = Math.min(PERMANENT_SECONDS, Math.floor(((expiresAt ?? Infinity) - now) / 1_000));
    return { status, location, cacheControl: `private, max-age=${seconds}`, target };
  }
}

export function temporarily(location: string): Answer {
  return { status: 302, location, cacheControl: 'no-store' };
}

function notFound({ not_found_url }: Domain): Answer {
  return not_found_url ? temporarily(not_found_url) : 'unknown';
}
