import { clicksSchema, ClickWorkerModule } from '@keywell/clicks';
import { Settings, type Launch } from '@keywell/config';
import { ClicksDatabase } from '@keywell/database';
import { nestLogger } from '@keywell/telemetry';
import { NestFactory } from '@nestjs/core';

export async function startWorker({ settings, embedded, onStop }: Launch): Promise<void> {
  const database = new ClicksDatabase(clicksSchema, settings.ANALYTICS_DATABASE_URL ?? embedded!);
  onStop(() => database.close());
  await database.open();
  const given = [
    { provide: Settings, useValue: settings },
    { provide: ClicksDatabase, useValue: database },
  ];
  const app = await NestFactory.createApplicationContext(
    { module: ClickWorkerModule, global: true, providers: given, exports: given },
    { logger: nestLogger, abortOnError: false },
  );
  onStop(() => app.close());
}
