import type { ServerResponse } from 'node:http';
import { hotCounter, type Cell } from '@keywell/telemetry';
import type { FastifyInstance, onRequestHookHandler } from 'fastify';
import { Histogram } from 'prom-client';

/** Every redirect is counted, but timing each would cost a tenth of its work. */
const REDIRECTS_PER_TIMING = 32;

const requests = hotCounter('keywell_http_requests_total', 'Requests that were answered', [
  'route',
  'status',
]);

const durations = new Histogram({
  name: 'keywell_http_request_duration_seconds',
  help: `Time to the end of the reply, for one redirect in ${REDIRECTS_PER_TIMING} and every other request`,
  labelNames: ['route'],
  buckets: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
});

/** Labels by a route's pattern, and so never by a code. */
export function measureRequests(server: FastifyInstance): void {
  server.addHook('onRoute', (route) => {
    const measure = meterFor(route.url);
    const hook: onRequestHookHandler = (_request, reply, done) => {
      measure(reply.raw);
      done();
    };
    route.onRequest = [hook, route.onRequest ?? []].flat();
  });
}

export function meterFor(route: string): (response: ServerResponse) => void {
  const byStatus = new Map<number, Cell>();
  const every = route === '/:code' ? REDIRECTS_PER_TIMING : 1;
  let seen = 0;

  function count(this: ServerResponse): void {
    const { statusCode } = this;
    if (!byStatus.has(statusCode)) byStatus.set(statusCode, requests({ route, status: String(statusCode) }));
    byStatus.get(statusCode)!.count++;
  }

  return (response) => {
    response.on('finish', count);
    if (seen++ % every === 0) {
      const start = performance.now();
      response.on('finish', () => durations.observe({ route }, (performance.now() - start) / 1_000));
    }
  };
}
