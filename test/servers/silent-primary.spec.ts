import { startPart } from '../support/cluster.js';
import { times } from '../support/keywell.js';
import { eventually, freePort } from '../support/processes.js';
import { ReplicatedPostgres } from '../support/replicated-postgres.js';

it('reports metrics while the primary is silent, and leaves no idle connection with it after a failover', async () => {
  const database = await ReplicatedPostgres.create();
  const keywell = await startPart('start', database, { METRICS_PORT: await freePort() });
  await times(20, () => keywell.admin.get('/api/stats'));

  database.primary.freeze();
  expect(await keywell.metric('keywell_search_backlog_links')).toBeNaN();
  expect(await keywell.metric('keywell_change_feed_age_seconds')).toBeLessThan(10);
  await eventually(async () => (await keywell.metric('keywell_change_feed_age_seconds')) > 3);
  await database.failOver();
  expect((await keywell.admin.get('/api/stats')).status).toBe(200);
}, 120_000);
