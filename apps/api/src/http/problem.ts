import { STATUS_CODES } from 'node:http';
import { RateLimited } from '@keywell/accounts';
import { Refusal, type RefusalKind } from '@keywell/errors';
import { log } from '@keywell/telemetry';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { showAllowance } from './rate-limit-headers.js';
import { requestId } from './request-id.js';

const STATUSES: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  wrong_state: 409,
  exhausted: 409,
  gone: 410,
  too_large: 413,
  mismatch: 422,
  unavailable: 503,
};

/** An RFC 9457 problem document. */
export const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable'),
    detail: z.string(),
  })
  .meta({ id: 'Problem' });
export type Problem = z.output<typeof problem>;

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), error);
  }
}

export function sendProblem(reply: FastifyReply, error: unknown): void {
  const body = error instanceof Refusal ? problemOf(error) : frameworkProblem(error, reply);
  // The route, not the path, and no header: those may hold what visitors and callers keep to themselves.
  const context = { request_id: requestId(reply), route: reply.request.routeOptions.url, code: body.code };
  if (body.status === 500) log.error({ ...context, err: error }, 'A request failed');
  else log.debug({ ...context, err: (error as Error).cause }, 'A request was refused');
  if (body.status === 401) reply.header('www-authenticate', 'Bearer');
  if (error instanceof RateLimited) showAllowance(reply, error.allowance);
  if (error instanceof Refusal && error.retryAfterSeconds)
    reply.header('retry-after', error.retryAfterSeconds);
  void reply
    .code(body.status)
    .header('cache-control', 'no-store')
    .type('application/problem+json')
    .send(body);
}

export function problemOf(refusal: Refusal): Problem {
  return describe(
    refusal instanceof RateLimited ? 429 : STATUSES[refusal.kind],
    refusal.code,
    refusal.message,
  );
}

function frameworkProblem(error: unknown, { request }: FastifyReply): Problem {
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : ((error as { statusCode?: number }).statusCode ?? 500);
  if (status === 404)
    return describe(404, 'route_not_found', `There is no route for ${request.method} on this path`);
  if (status === 413)
    return describe(413, 'body_too_large', `The body is over ${request.routeOptions.bodyLimit} bytes`);
  if (status === 415)
    return describe(415, 'content_type_unsupported', 'Send the body with "Content-Type: application/json"');
  if (status < 500) return describe(400, 'invalid_request', (error as Error).message.slice(0, 300));
  return describe(500, 'internal', 'Internal error. The server has logged the cause');
}

export function describe(status: number, code: string, detail: string): Problem {
  return { type: 'about:blank', title: STATUS_CODES[status]!, status, code, detail };
}
