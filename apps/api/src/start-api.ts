import { Sessions } from '@keywell/accounts';
import { clicksSchema } from '@keywell/clicks';
import { Settings, Tokens, type Launch } from '@keywell/config';
import { ClicksDatabase, LinksDatabase } from '@keywell/database';
import { CacheWarmer, linksSchema } from '@keywell/links';
import { SharedRedis } from '@keywell/redis';
import { nestLogger } from '@keywell/telemetry';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { ApiModule, RedirectOnlyModule } from './api.module.js';
import { RedirectController } from './controllers/redirect.controller.js';
import { ShortenController } from './controllers/shorten.controller.js';
import { createAdapter, drain } from './http/adapter.js';
import { CONSOLE_PATH, serveConsole } from './http/console.js';
import { Gate } from './http/gate.js';
import { measureRequests, meterFor } from './http/metrics.js';
import { serveOpenApi } from './http/openapi.js';
import { ProblemFilter } from './http/problem.js';
import { schemaPipe } from './http/route.js';

export async function startApi(
  { settings, tokens, embedded, onStop }: Launch,
  redirectOnly = false,
): Promise<{ signInLink: () => Promise<string> }> {
  const database = new LinksDatabase(linksSchema, settings.DATABASE_URL ?? embedded!);
  onStop(() => database.close());
  await database.open();
  // Not opened here: counting may fail, and the API starts without it.
  const clicks = new ClicksDatabase(clicksSchema, settings.ANALYTICS_DATABASE_URL ?? embedded!);
  onStop(() => clicks.close());
  const given = [
    { provide: Settings, useValue: settings },
    { provide: Tokens, useValue: tokens },
    { provide: LinksDatabase, useValue: database },
    { provide: ClicksDatabase, useValue: clicks },
    SharedRedis,
  ];
  const adapter = createAdapter(settings);
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: redirectOnly ? RedirectOnlyModule : ApiModule, global: true, providers: given, exports: given },
    adapter,
    { logger: nestLogger, abortOnError: false, bodyParser: false },
  );
  app.useGlobalFilters(new ProblemFilter()).useGlobalPipes(schemaPipe);
  if (settings.CORS_ORIGINS) {
    app.enableCors({
      origin: settings.CORS_ORIGINS,
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: ['Retry-After', 'RateLimit', 'RateLimit-Policy', 'X-Request-Id'],
      maxAge: 600,
    });
  }
  if (!redirectOnly) {
    serveOpenApi(app);
    await serveConsole(app);
    app.get(Gate).guard(adapter.getInstance());
    app.get(ShortenController).takeOverRoute(adapter.getInstance());
  }
  app
    .get(RedirectController)
    .takeOverRoute(adapter.getInstance(), settings.METRICS_PORT ? meterFor('/:code') : undefined);
  if (settings.METRICS_PORT) measureRequests(adapter.getInstance());

  await app.init();
  onStop(() => app.close());
  await app.listen(settings.PORT, settings.HOST).catch((cause: Error) => {
    throw new Error(`The API cannot listen (HOST, PORT): ${cause.message}`, { cause });
  });
  onStop(() => drain(adapter));
  await app.get(CacheWarmer).warm();
  return {
    signInLink: async () =>
      `${settings.baseUrl}${CONSOLE_PATH}/#ticket=${await app.get(Sessions).issueTicket()}`,
  };
}
