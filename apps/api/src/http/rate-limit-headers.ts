import type { Allowance } from '@keywell/accounts';
import type { FastifyReply } from 'fastify';

/** In the form of the IETF's RateLimit header fields. */
export function showAllowance(
  reply: FastifyReply,
  { name, limit, remaining, resetSeconds }: Allowance,
): void {
  reply
    .header('ratelimit-policy', `"${name}";q=${limit};w=60`)
    .header('ratelimit', `"${name}";r=${remaining};t=${resetSeconds}`);
}
