import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';

export const CONSOLE_PATH = '/admin';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

/** Serves the built console. Every path that is not one of its assets is a view of the one page. */
export async function serveConsole(app: NestFastifyApplication): Promise<void> {
  const root = join(dirname(createRequire(import.meta.url).resolve('keywell/package.json')), 'dist/console');
  const routes = async (server: FastifyInstance): Promise<void> => {
    server.addHook('onRequest', (_request, reply, done) => {
      reply.headers(HEADERS);
      done();
    });
    // An asset's name has a hash of its content.
    await server.register(fastifyStatic, {
      root: join(root, 'assets'),
      prefix: '/assets',
      preCompressed: true,
      immutable: true,
      maxAge: '1y',
    });
    for (const path of ['/', '/*']) {
      server.get(path, (_request, reply) =>
        reply.sendFile('index.html', root, { immutable: false, maxAge: 0 }),
      );
    }
  };
  await app.getHttpAdapter().getInstance().register(routes, { prefix: CONSOLE_PATH });
}
