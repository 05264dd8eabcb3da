import { Settings } from '@keywell/config';
import { Inject, Injectable, Optional } from '@nestjs/common';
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
      /** Present when the visit counts as a click. */
      target?: Target;
    }
  | 'unknown'
  | 'gone';

/** Answers a visit to a short URL. */
@Injectable()
export class Redirects {
  private readonly edgeSeconds: number;

  constructor(
    @Inject(Settings) settings: Settings,
    private readonly cache: LinkCache,
    /** Absent on an instance that only redirects, which can't write. */
    @Optional() private readonly checks?: ReputationChecks,
  ) {
    this.edgeSeconds = settings.EDGE_CACHE_SECONDS;
  }

  /** Answers at once, with no promise, when the link is cached. `requestUrl` is the path and query as sent. */
  visit(domain: Domain, code: string, requestUrl: string): Answer | Promise<Answer> {
    return this.ifCached(domain, code, requestUrl) ?? this.lookUp(domain, code, requestUrl);
  }

  ifCached(domain: Domain, code: string, requestUrl: string): Answer | undefined {
    const target = this.cache.get({ code, domain_id: domain.id });
    return target && this.answer(domain, target, requestUrl);
  }

  /** For a path that no link has. */
  unknown(domain: Domain, requestUrl: string): Answer {
    const { fallback_url } = domain;
    return fallback_url && requestUrl.startsWith('/')
      ? temporarily(fallback_url.replace(/\/$/, '') + requestUrl)
      : notFound(domain);
  }

  private async lookUp(domain: Domain, typed: string, requestUrl: string): Promise<Answer> {
    this.cache.countMiss();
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
    if (target.startsAt !== null && now < target.startsAt) return notFound(domain);
    this.checks?.noteClick(target, now);
    if (expiresAt !== null && now >= expiresAt) return expiredUrl ? temporarily(expiredUrl) : 'gone';

    const queryAt = target.forwardQuery ? requestUrl.indexOf('?') + 1 : 0;
    const location =
      queryAt > 0 && queryAt < requestUrl.length ? withQuery(url, requestUrl.slice(queryAt)) : url;
    return { status, location, cacheControl: this.cacheControl(target, now), target };
  }

  /** No cache keeps a redirect past the link's expiry: an edge may keep it up to a second longer than it is told. */
  private cacheControl({ status, expiresAt }: Target, now: number): string {
    const isPermanent = status === 301 || status === 308;
    if (!isPermanent && this.edgeSeconds === 0) return 'no-store';
    const left = Math.floor(((expiresAt ?? Infinity) - now) / 1_000);
    const atEdge = Math.min(this.edgeSeconds, left - 1);
    if (atEdge <= 0)
      return isPermanent ? `private, max-age=${Math.min(PERMANENT_SECONDS, left)}` : 'no-store';
    return `max-age=${isPermanent ? Math.min(PERMANENT_SECONDS, left - 1 - atEdge) : 0}, s-maxage=${atEdge}`;
  }
}

export function temporarily(location: string): Answer {
  return { status: 302, location, cacheControl: 'no-store' };
}

function notFound({ not_found_url }: Domain): Answer {
  return not_found_url ? temporarily(not_found_url) : 'unknown';
}
