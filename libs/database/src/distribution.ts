import pg from 'pg';
import { Database } from './database.js';
import type { Schema } from './schema.js';

const HAS_CITUS = `SELECT FROM pg_extension WHERE extname = 'citus'`;
const IS_SHARDED = `SELECT FROM pg_dist_partition WHERE logicalrelid = $1::regclass AND partmethod = 'h'`;

export interface Placement {
  table: string;
  /** Null for a table that stays whole on the coordinator. */
  shard_key: string | null;
}

export function placementsOf({ name, shardKeys = {} }: Schema): Placement[] {
  return Object.entries(shardKeys).map(([table, shard_key]) => ({ table: `${name}.${table}`, shard_key }));
}

/** Shards, all or none, those of a schema's tables that have a shard key and are not sharded yet. Returns them. */
export async function distribute(schema: Schema, url: string): Promise<Placement[]> {
  // Not one of Database's connections, which give up on a statement that is silent for long.
  const client = new pg.Client({ connectionString: url, application_name: 'keywell' });
  // The query in progress reports the same error.
  client.on('error', () => undefined);
  const database = new Database(schema, url);
  try {
    await database.open();
    await client.connect();
    if ((await client.query(HAS_CITUS)).rowCount === 0) {
      throw new Error(
        `The database for "${schema.name}" has no Citus. Install it on every node, and run CREATE EXTENSION citus`,
      );
    }
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtext('keywell distribution'))`);
    const sharded = placementsOf(schema).filter(({ shard_key }) => shard_key);
    const due: Placement[] = [];
    for (const { table, shard_key } of sharded) {
      if ((await client.query(IS_SHARDED, [table])).rowCount) continue;
      await client.query('SELECT create_distributed_table($1, $2)', [table, shard_key]);
      due.push({ table, shard_key });
    }
    await client.query('COMMIT');
    // The coordinator would keep its copy of the rows, unseen. This locks readers out too, and so within the
    // transaction it would deadlock with a writer that has read.
    for (const { table } of sharded)
      await client.query('SELECT truncate_local_data_after_distributing_table($1)', [table]);
    return due;
  } finally {
    await Promise.all([client.end(), database.close()]);
  }
}
