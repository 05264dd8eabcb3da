import type { Settings } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { errorCodes, type FastifyInstance, type FastifyReply } from 'fastify';
import { onClientError } from './client-errors.js';
import { sendProblem } from './problem.js';

const BODY_LIMIT = 64 * 1_024;
const DRAIN_MS = 5_000;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function createAdapter(settings: Settings): FastifyAdapter {
  const timeoutMs = settings.REQUEST_TIMEOUT_SECONDS * 1_000;
  const adapter = new FastifyAdapter({
    bodyLimit: BODY_LIMIT,
    requestTimeout: timeoutMs,
    http: { requestTimeout: timeoutMs, headersTimeout: timeoutMs, connectionsCheckingInterval: 1_000 },
    clientErrorHandler: onClientError,
    trustProxy: settings.TRUSTED_PROXIES,
    skipMiddie: true,
    // A request on a connection that is being drained is still answered.
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) => sendProblem(reply, error),
  });
  const server: FastifyInstance = adapter.getInstance();
  server.removeAllContentTypeParsers();
  // A route that takes a file reads it as a stream, whatever the client calls it.
  server.addContentTypeParser('*', (request, body, done) =>
    request.routeOptions.config.takesFile
      ? done(null, body)
      : done(new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE()),
  );
  server.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (_request, body, done) => {
    try {
      // Many clients name a content type on every request, also on a DELETE without a body.
      done(null, body.length === 0 ? undefined : JSON.parse(utf8.decode(body)));
    } catch (error) {
      done(new Refusal('invalid', 'json_invalid', `The body is not valid JSON: ${(error as Error).message}`));
    }
  });
  // Fastify's own 404 comes only after the body, whose type or size would be blamed instead.
  const notFound = (_request: unknown, reply: FastifyReply): void =>
    sendProblem(reply, new errorCodes.FST_ERR_NOT_FOUND());
  server.route({
    method: ['POST', 'PUT', 'PATCH', 'DELETE'],
    url: '/*',
    onRequest: notFound,
    handler: notFound,
  });
  return adapter;
}

/** Takes no new connections, and lets the requests in progress finish. */
export async function drain(adapter: FastifyAdapter): Promise<void> {
  const server: FastifyInstance = adapter.getInstance();
  const idle = setInterval(() => server.server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.server.closeAllConnections(), DRAIN_MS);
  await server.close();
  clearInterval(idle);
  clearTimeout(deadline);
}
