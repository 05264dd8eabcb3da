import type { ReactNode } from 'react';
import type { Link } from '../api/types';
import { useMe } from '../session/session';
import { Badge, type Tone } from '../ui/notice';

export const STATES: Record<Link['state'], { label: string; tone?: Tone }> = {
  active: { label: 'Active', tone: 'good' },
  scheduled: { label: 'Scheduled', tone: 'info' },
  expired: { label: 'Expired', tone: 'warning' },
  disabled: { label: 'Disabled', tone: 'warning' },
  deleted: { label: 'Deleted', tone: 'bad' },
};

/** The admin's only switch is the takedown, which on the admin's own link means no more than disabled. */
export function useTakedown({ takedown, account_id }: Link): Link['takedown'] {
  const me = useMe();
  return takedown === 'admin' && me.admin && account_id === me.id ? null : takedown;
}

export function LinkState({ link }: { link: Link }): ReactNode {
  const { state } = link;
  const takedown = useTakedown(link);
  if (state === 'disabled' && takedown) return <Badge tone="bad">Taken down</Badge>;
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}
