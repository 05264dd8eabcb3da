import { SESSION_SECONDS } from '@keywell/accounts';
import type { Settings } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';

const NAME = 'keywell_session';

/** The request's session, if it has one. A write must come from one of our own pages. */
export function readSession(request: FastifyRequest, settings: Settings): string | undefined {
  const session = parse(request.headers.cookie ?? '')[NAME];
  if (session && request.method !== 'GET' && request.method !== 'HEAD') checkOrigin(request, settings);
  return session;
}

// SameSite alone would trust every other site under the same domain, and every port of localhost.
export function checkOrigin({ headers: { origin = '', host } }: FastifyRequest, { baseUrl }: Settings): void {
  if (origin === baseUrl || URL.parse(origin)?.host === host) return;
  throw new Refusal(
    'forbidden',
    'origin_forbidden',
    "A session can be used only from the console's own origin",
  );
}

/** An empty session clears the cookie. */
export function writeSession(reply: FastifyReply, session: string): void {
  const { protocol, headers } = reply.request;
  const secure = protocol === 'https' || headers.origin?.startsWith('https:');
  const maxAge = session ? SESSION_SECONDS : 0;
  reply.header(
    'set-cookie',
    serialize(NAME, session, { httpOnly: true, sameSite: 'strict', secure, path: '/api', maxAge }),
  );
}
