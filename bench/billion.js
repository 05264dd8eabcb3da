import { startPart } from '../test/support/cluster.js';
import { Postgres } from '../test/support/postgres.js';
import { leases } from './keys.js';
import { compare, number, peakMegabytes, report, timed } from './support/measure.js';

export default async function billion() {
  const [postgres, freshPostgres] = [await Postgres.create(), await Postgres.create()];
  const [server, fresh] = [await startPart('kgs', postgres), await startPart('kgs', freshPostgres)];
  for (const { kgs } of [server, fresh]) await kgs.UpdatePool({ low_mark: 0 });
  const seconds = (await timed(() => server.kgs.RefillPool({ count: 1e9 }))) / 1_000;
  const [{ size }] = await postgres.sql(`SELECT pg_database_size('postgres') AS size`);
  report(
    'Pre-generate a billion keys',
    `${number(seconds)} s, ${number(size / 1e9)} GB, KGS at most ${peakMegabytes(server)} MB`,
  );

  await fresh.kgs.RefillPool({ count: 6e7 });
  await postgres.sql('CHECKPOINT');
  const againstFresh = (name) =>
    compare(
      name,
      () => leases(fresh.kgs, 1_000),
      () => leases(server.kgs, 1_000),
    );
  await againstFresh('Leases with a billion unused, against a fresh pool');

  // Leasing them for real would take minutes more. This leaves what a million leases of a block each would.
  await postgres.sql(`
    BEGIN;
    INSERT INTO kgs.used_keys (pool_id, first, next, client)
      SELECT id, first, first + 1000, 'admin' FROM kgs.pools, generate_series(leased_to, generated_to - 1, 1000) AS first;
    UPDATE kgs.pools SET leased_to = generated_to, leased = leased + unused, unused = 0;
    TRUNCATE kgs.unused_keys;
    COMMIT`);
  await server.kgs.RefillPool({ count: 3e7 });
  await againstFresh('Leases with a billion used, against a fresh pool');
}
