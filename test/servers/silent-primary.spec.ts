import { startPart } from '../support/cluster.js';
import { times } from '../support/keywell.js';
import { eventually, freePort } from '../support/processes.js';
import { ReplicatedPostgres } from '../support/replicated-postgres.js';

it('cancels what it gave up on, reports metrics while the primary is silent, and keeps no idle connection through a failover', async () => {
  const database = await ReplicatedPostgres.create();
  const keywell = await startPart('start', database, { METRICS_PORT: await freePort() });

  const blocker = await database.primary.connect();
  await blocker.query('BEGIN; LOCK links.api_keys');
  expect((await keywell.admin.get('/api/keys')).status).toBe(503);
  await eventually(async () =>
    expect(await database.primary.sql('SELECT FROM pg_locks WHERE NOT granted')).toEqual([]),
  );
  await blocker.end();
  await times(20, () => keywell.admin.get('/api/stats'));

  database.primary.freeze();
  expect(await keywell.metric('keywell_search_backlog_links')).toBeNaN();
  expect(await keywell.metric('keywell_change_feed_age_seconds')).toBeLessThan(10);
  await eventually(async () => (await keywell.metric('keywell_change_feed_age_seconds')) > 3);
  await database.failOver();
  expect((await keywell.admin.get('/api/stats')).status).toBe(200);
}, 120_000);
