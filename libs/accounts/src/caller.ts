import { Refusal } from '@keywell/errors';
import { ADMIN_ACCOUNT, ANONYMOUS_ACCOUNT } from './account-record.js';

/** Who is making a request. */
export interface Caller {
  accountId: number;
  /** How a link's history names them. */
  actor: string;
  isAdmin: boolean;
  readOnly: boolean;
  suspended: boolean;
  /** Null for the admin. */
  keyId: number | null;
  requestsPerMinute: number | null;
}

const unlimited = { readOnly: false, suspended: false, keyId: null, requestsPerMinute: null };
export const ADMIN: Caller = { ...unlimited, accountId: ADMIN_ACCOUNT, actor: 'admin', isAdmin: true };
export const ANONYMOUS: Caller = {
  ...unlimited,
  accountId: ANONYMOUS_ACCOUNT,
  actor: 'anonymous',
  isAdmin: false,
};

/** The account that a request may look at: the caller's own, or for the admin the one asked for, if any. */
export function scopeOf(caller: Caller, askedFor?: number): number | 'all' {
  if (caller.isAdmin) return askedFor ?? 'all';
  if (askedFor === undefined || askedFor === caller.accountId) return caller.accountId;
  throw new Refusal('forbidden', 'admin_only', 'account_id: only the admin may name another account');
}
