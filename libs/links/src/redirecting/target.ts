import { keyOf } from '../link-record.js';

/** What a redirect needs of a link. Times are in milliseconds. */
export interface Target {
  key: string;
  accountId: number;
  version: number;
  /** Null when the link is disabled or deleted. */
  url: string | null;
  status: number;
  forwardQuery: boolean;
  startsAt: number | null;
  expiresAt: number | null;
  expiredUrl: string | null;
  /** The hour in which this process last told ReputationChecks of a click. */
  notedIn: number;
}

/** A target as the database sends it and Redis keeps it. */
export type PackedTarget = [
  code: string,
  domainId: number,
  accountId: number,
  version: number,
  url: string | null,
  status: number,
  forwardQuery: boolean,
  startsAt: number | null,
  expiresAt: number | null,
  expiredUrl: string | null,
];

/** SQL for a link's row as a PackedTarget. */
export const PACKED_TARGET = `
  json_build_array(code, domain_id, account_id, version,
    CASE WHEN NOT disabled AND takedown IS NULL AND deleted_at IS NULL THEN long_url END, redirect_status, forward_query,
    (extract(epoch FROM starts_at) * 1000)::bigint, (extract(epoch FROM expires_at) * 1000)::bigint, expired_url)`;

export function unpack(packed: PackedTarget): Target {
  const [code, domain_id, accountId, version, url, status, forwardQuery, startsAt, expiresAt, expiredUrl] =
    packed;
  const key = keyOf({ code, domain_id });
  return { key, accountId, version, url, status, forwardQuery, startsAt, expiresAt, expiredUrl, notedIn: 0 };
}

/** About the bytes that a target takes in the cache. */
export function sizeOf({ key, url, expiredUrl }: Target): number {
  return 250 + 2 * key.length + (url?.length ?? 0) + (expiredUrl?.length ?? 0);
}
