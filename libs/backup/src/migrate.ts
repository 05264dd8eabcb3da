import type { Schema } from '@keywell/database';
import { DataSource, MigrationExecutor } from 'typeorm';
import type { Transaction } from './transactions.js';

/** Runs those of a schema's migrations that have yet to run, as part of the caller's transaction. */
export async function migrate({ client }: Transaction, { name, migrations }: Schema): Promise<void> {
  const source = new DataSource({
    type: 'postgres',
    schema: name,
    migrations,
    installExtensions: false,
    // TypeORM calls `new driver.Pool()`, and must get the transaction's connection from it.
    driver: {
      Pool: function Pool(): object {
        const connect = (done: (...given: unknown[]) => void): void => done(null, client, () => undefined);
        return { connect, on: () => undefined };
      },
    },
  });
  const runner = (await source.initialize()).createQueryRunner();
  if (!(await runner.hasSchema(name))) await runner.createSchema(name);
  await Object.assign(new MigrationExecutor(source, runner), {
    transaction: 'none',
  }).executePendingMigrations();
  await runner.release();
}
