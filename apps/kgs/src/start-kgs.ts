import { Settings, Tokens, type Launch } from '@keywell/config';
import { KgsDatabase } from '@keywell/database';
import { KeyPoolModule, kgsSchema } from '@keywell/key-pool';
import { nestLogger } from '@keywell/telemetry';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { AdminRpcs } from './admin-rpcs.js';
import { GrpcServer } from './grpc-server.js';
import { KeyRpcs } from './key-rpcs.js';

@Module({ imports: [KeyPoolModule], providers: [GrpcServer, KeyRpcs, AdminRpcs] })
class KgsModule {}

export async function startKgs({ settings, tokens, embedded, onStop }: Launch): Promise<void> {
  const database = new KgsDatabase(kgsSchema, settings.KGS_DATABASE_URL ?? embedded!);
  onStop(() => database.close());
  await database.open();
  const given = [
    { provide: Settings, useValue: settings },
    { provide: Tokens, useValue: tokens },
    { provide: KgsDatabase, useValue: database },
  ];
  const app = await NestFactory.createApplicationContext(
    { module: KgsModule, global: true, providers: given, exports: given },
    { logger: nestLogger, abortOnError: false },
  );
  onStop(() => app.close());
  const server = app.get(GrpcServer);
  await server.listen();
  onStop(() => server.drain());
}
