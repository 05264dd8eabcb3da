import { Settings, Tokens, type Launch } from '@keywell/config';
import { LinksDatabase } from '@keywell/database';
import { linksSchema } from '@keywell/links';
import { nestLogger } from '@keywell/telemetry';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { ApiModule } from './api.module.js';
import { createAdapter, drain } from './http/adapter.js';
import { Gate } from './http/gate.js';
import { serveOpenApi } from './http/openapi.js';
import { ProblemFilter } from './http/problem.js';
import { schemaPipe } from './http/route.js';

export async function startApi({ settings, tokens, embedded, onStop }: Launch): Promise<void> {
  const database = await LinksDatabase.open(linksSchema, settings.DATABASE_URL ?? embedded!);
  onStop(() => database.close());
  const given = [
    { provide: Settings, useValue: settings },
    { provide: Tokens, useValue: tokens },
    { provide: LinksDatabase, useValue: database },
  ];
  const adapter = createAdapter(settings);
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: ApiModule, global: true, providers: given, exports: given },
    adapter,
    { logger: nestLogger, abortOnError: false, bodyParser: false },
  );
  app.useGlobalFilters(new ProblemFilter()).useGlobalPipes(schemaPipe);
  if (settings.CORS_ORIGINS) {
    app.enableCors({
      origin: settings.CORS_ORIGINS,
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: ['Retry-After', 'RateLimit', 'RateLimit-Policy'],
      maxAge: 600,
    });
  }
  serveOpenApi(app);
  app.get(Gate).guard(adapter.getInstance());

  await app.init();
  onStop(() => app.close());
  await app.listen(settings.PORT, settings.HOST).catch((cause: Error) => {
    throw new Error(`The API cannot listen (HOST, PORT): ${cause.message}`, { cause });
  });
  onStop(() => drain(adapter));
}
