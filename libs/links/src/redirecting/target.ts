import { keyOf, type LinkRecord } from '../link-record.js';

/** What a redirect needs of a link. Times are in milliseconds. */
export interface Target {
  key: string;
  code: string;
  domainId: number;
  accountId: number;
  version: number;
  /** Null when the link is disabled or deleted. */
  url: string | null;
  status: number;
  forwardQuery: boolean;
  startsAt: number;
  expiresAt: number | null;
  expiredUrl: string | null;
  /** When this process last told ReputationChecks of a click. */
  notedAt: number;
}

export function targetOf(link: LinkRecord): Target {
  return {
    key: keyOf(link),
    code: link.code,
    domainId: link.domain_id,
    accountId: link.account_id,
    version: link.version,
    url: link.disabled || link.takedown || link.deleted_at ? null : link.long_url,
    status: link.redirect_status,
    forwardQuery: link.forward_query,
    startsAt: link.starts_at?.getTime() ?? 0,
    expiresAt: link.expires_at?.getTime() ?? null,
    expiredUrl: link.expired_url,
    notedAt: 0,
  };
}

/** About the bytes that a target takes in the cache. */
export function sizeOf({ code, url, expiredUrl }: Target): number {
  return 300 + 4 * code.length + (url?.length ?? 0) + (expiredUrl?.length ?? 0);
}
