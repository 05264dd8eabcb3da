import { createContext, use } from 'react';
import { api, replyTo } from '../api/client';
import { hasStatus } from '../api/failure';
import { queryClient, SESSION } from '../api/query-client';
import type { BodyOf, ReplyOf } from '../api/types';

export type Me = ReplyOf<'Accounts_me'>;

/** Who is signed in, or else why nobody is. */
export interface Session {
  me?: Me;
  reason?: string;
}

// Scripts can't see the cookie. This note spares a browser that has none a request that is bound to fail.
const SIGNED_IN = 'keywell.signed-in';

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  return use(MeContext)!;
}

export function ticketInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('ticket');
}

export async function findSession(): Promise<Session> {
  const ticket = ticketInAddress();
  if (ticket) history.replaceState(null, '', location.pathname + location.search);
  const byTicket = ticket ? await attempt(open({ ticket })) : {};
  if (byTicket.me || !localStorage.getItem(SIGNED_IN)) return byTicket;
  const byCookie = await attempt(replyTo(api.GET('/api/me')));
  if (!byCookie.me) localStorage.removeItem(SIGNED_IN);
  return { me: byCookie.me, reason: byTicket.reason };
}

export async function signIn(token: string): Promise<void> {
  const me = await open({ token });
  queryClient.removeQueries({ queryKey: ['get'] });
  queryClient.setQueryData<Session>(SESSION, { me });
}

export async function signOut(): Promise<void> {
  await api.DELETE('/api/session');
  localStorage.removeItem(SIGNED_IN);
  location.assign(import.meta.env.BASE_URL);
}

async function open(body: BodyOf<'Session_signIn'>): Promise<Me> {
  const me = await replyTo(api.POST('/api/session', { body }));
  localStorage.setItem(SIGNED_IN, 'yes');
  return me;
}

async function attempt(call: Promise<Me>): Promise<Session> {
  try {
    return { me: await call };
  } catch (error) {
    if (hasStatus(error, 401) || hasStatus(error, 403)) return { reason: error.message };
    throw error;
  }
}
