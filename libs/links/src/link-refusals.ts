import { Refusal } from '@keywell/errors';
import type { LinkRecord } from './link-record.js';

export function aliasTaken(code: string): Refusal {
  return new Refusal(
    'conflict',
    'alias_taken',
    `"${code}" is taken. A code is never used twice, even after its link is gone`,
  );
}

/** The refusal for a link that leads to one of the blocked hosts, if it does. */
export function blockedDestination(
  { host, expired_host }: LinkRecord,
  blocked: Set<string | null>,
): Refusal | undefined {
  if (!blocked.has(host) && !blocked.has(expired_host)) return undefined;
  return new Refusal(
    'invalid',
    'destination_blocked',
    `Links to ${blocked.has(host) ? host : expired_host} are blocked`,
  );
}
