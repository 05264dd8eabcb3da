import pg from 'pg';
import { DataSource, MigrationExecutor, type MigrationInterface } from 'typeorm';

/** A PostgreSQL schema with its own migration history. Each can live in a database of its own. */
export interface Schema {
  name: string;
  entities?: (new () => object)[];
  /** Absent for a database that is only read. */
  migrations?: (new () => MigrationInterface)[];
  /** The column that Citus shards each table by, or null if the table stays whole. Without this, all stay. */
  shardKeys?: Record<string, string | null>;
}

/** Connects TypeORM to a pool that the caller owns, and brings the schema up to date. */
export async function openSchema(pool: pg.Pool, { name, entities, migrations }: Schema): Promise<DataSource> {
  const source = new DataSource({
    type: 'postgres',
    schema: name,
    entities,
    migrations,
    installExtensions: false,
    invalidWhereValuesBehavior: { null: 'throw', undefined: 'throw' },
    // TypeORM calls `new driver.Pool()`. Schemas on the embedded database must share its one connection.
    driver: {
      Pool: function Pool(): object {
        return { connect: pool.connect.bind(pool), on: () => undefined };
      },
    },
  });
  await source.initialize();
  if (!migrations) return source;
  await source.transaction(async (manager) => {
    // Of several processes that start at once, one migrates and the others then find nothing to do.
    await manager.query(`SELECT pg_advisory_xact_lock(hashtext('keywell migrations'))`);
    if (!(await manager.queryRunner!.hasSchema(name))) {
      await manager.query(`CREATE SCHEMA ${pg.escapeIdentifier(name)}`);
    }
    await new MigrationExecutor(source, manager.queryRunner).executePendingMigrations();
  });
  return source;
}
