import { randomUUID } from 'node:crypto';
import type { FastifyReply } from 'fastify';

const HEADER = 'x-request-id';

/** The id that a proxy or the caller gave, or else a new one. The reply gets it too. A redirect is spared this. */
export function requestId(reply: FastifyReply): string {
  const given = String(reply.getHeader(HEADER) ?? reply.request.headers[HEADER] ?? '');
  const id = /^[\w.:=-]{1,128}$/.test(given) ? given : randomUUID();
  reply.header(HEADER, id);
  return id;
}
