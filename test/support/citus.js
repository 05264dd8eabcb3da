import { Postgres } from './postgres.js';

// Few shards, because each takes a connection and the whole cluster shares one machine.
const settings = [
  'shared_preload_libraries=citus',
  'citus.shard_count=4',
  'citus.node_conninfo=sslmode=disable',
];

/** A coordinator with two workers, from the Citus that is installed beside PostgreSQL. */
export async function startCitus() {
  const nodes = [];
  while (nodes.length < 3) {
    nodes.push(await Postgres.create({ settings }));
    await nodes.at(-1).sql('CREATE EXTENSION citus');
  }
  const [coordinator, ...workers] = nodes;
  await coordinator.sql(`SELECT citus_set_coordinator_host('127.0.0.1', $1)`, [coordinator.port]);
  for (const { port } of workers) await coordinator.sql(`SELECT citus_add_node('127.0.0.1', $1)`, [port]);
  return Object.assign(coordinator, { workers });
}
