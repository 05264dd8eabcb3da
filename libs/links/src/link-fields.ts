import { hostOf } from '@keywell/abuse';
import type { Caller } from '@keywell/accounts';
import { Refusal } from '@keywell/errors';
import type { Domains } from './domains/domains.js';
import type { LinkRecord } from './link-record.js';
import type { LinkFields } from './link-schemas.js';

export function blankLink({ accountId, actor }: Caller, domainId: number, now: Date): LinkRecord {
  return {
    code: '',
    domain_id: domainId,
    account_id: accountId,
    version: 1,
    created_at: now,
    created_by: actor,
    long_url: '',
    host: '',
    redirect_status: 302,
    forward_query: false,
    starts_at: null,
    expires_at: null,
    expired_url: null,
    expired_host: null,
    title: null,
    tags: null,
    meta: null,
    disabled: false,
    takedown: null,
    reputation_waived: null,
    deleted_at: null,
    archived: null,
    imported_at: null,
    imported_clicks: null,
    import_key: null,
  };
}

/** Sets the fields that a request has, on a new link or an edited one. Null clears a field. */
export function applyFields(link: LinkRecord, fields: LinkFields, domains: Domains): void {
  const { long_url, expired_url, title, tags, meta, starts_at, expires_at, redirect_status, forward_query } =
    fields;
  if (long_url !== undefined) {
    const url = domains.parseForeignUrl('long_url', long_url);
    link.long_url = url.href;
    link.host = hostOf(url);
  }
  if (expired_url !== undefined) {
    const url = expired_url === null ? null : domains.parseForeignUrl('expired_url', expired_url);
    link.expired_url = url && url.href;
    link.expired_host = url && hostOf(url);
  }
  if (title !== undefined) link.title = title;
  if (tags !== undefined) link.tags = tags?.length ? [...new Set(tags)] : null;
  if (meta !== undefined) link.meta = meta && Object.keys(meta).length > 0 ? meta : null;
  if (redirect_status !== undefined) link.redirect_status = redirect_status;
  if (forward_query !== undefined) link.forward_query = forward_query;
  if (starts_at !== undefined) link.starts_at = starts_at;
  if (expires_at !== undefined) {
    if (
      expires_at &&
      expires_at.getTime() <= Date.now() &&
      expires_at.getTime() !== link.expires_at?.getTime()
    ) {
      throw new Refusal(
        'invalid',
        'expiry_invalid',
        `expires_at: ${expires_at.toISOString()} is in the past`,
      );
    }
    link.expires_at = expires_at;
  }
  if (link.starts_at && link.expires_at && link.starts_at >= link.expires_at) {
    throw new Refusal('invalid', 'expiry_invalid', 'expires_at: must be after starts_at');
  }
}
