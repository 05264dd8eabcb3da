import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startPart } from '../support/cluster.js';
import { must, times } from '../support/keywell.js';
import { Postgres } from '../support/postgres.js';
import { cleanUp, eventually, freePort } from '../support/processes.js';
import { Redis } from '../support/redis.js';
import { generateVisits, makeVisits, PERSON, recount } from '../support/visitors.js';

const STREAM = '{keywell:clicks}';
let postgres, analytics, kgs;

beforeEach(async () => {
  [postgres, analytics] = await times(2, () => Postgres.create());
  kgs = await startPart('kgs', postgres);
});
afterEach(cleanUp);

async function start(part, settings) {
  const shared = {
    KGS_ADDRESS: kgs.address,
    ANALYTICS_DATABASE_URL: analytics.url(),
    TRUSTED_PROXIES: '127.0.0.1',
  };
  return startPart(part, postgres, { ...shared, METRICS_PORT: await freePort(), ...settings });
}

const newCodes = (api, count) => times(count, async () => (await api.admin.link()).short_code);

async function expectRecount(api, codes, visits) {
  await eventually(
    async () => expect((await api.admin.get('/api/stats')).body).toMatchObject(recount(visits)),
    25_000,
  );
  await eventually(async () => expect(await analytics.sql('SELECT 1 FROM clicks.log')).toEqual([]));
  for (const code of codes) {
    const expected = recount(visits.filter((visit) => visit.code === code));
    const { series, ...rest } = must(200, await api.admin.get(`/api/links/${code}/stats`));
    expect(rest).toMatchObject(expected);
    expect([
      series.reduce((sum, { clicks }) => sum + clicks, 0),
      (await api.admin.get(`/api/links/${code}`)).body.clicks,
    ]).toEqual([expected.clicks, expected.clicks]);
  }
}

it.each([
  ['one Redis', async () => (await Redis.create()).url],
  ['a Redis Cluster', async () => (await Redis.cluster())[1].url],
])('equals a plain recount through %s, with workers killed midway', async (_name, startRedis) => {
  const queue = { CLICK_QUEUE_URL: await startRedis() };
  const [api, ...workers] = await Promise.all(['api', 'worker', 'worker'].map((part) => start(part, queue)));
  const codes = await newCodes(api, 20);
  const visits = [];
  for (let round = 0; round < 4; round++) {
    const some = generateVisits(codes, 600, round);
    visits.push(...some);
    // While this lock is held, each worker has a batch in hand that it can't commit.
    const blocker = await analytics.connect();
    await blocker.query('BEGIN; LOCK clicks.batches');
    await makeVisits(api, some);
    await eventually(
      async () =>
        (
          await analytics.sql(
            `SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'INSERT%'`,
          )
        ).length > 0,
    );
    await Promise.all(workers.map((worker) => worker.kill()));
    await blocker.end();
    await Promise.all(workers.map((worker) => worker.start()));
  }
  await expectRecount(api, codes, visits);
  expect(await postgres.sql(`SELECT 1 FROM pg_namespace WHERE nspname = 'clicks'`)).toEqual([]);
  await eventually(async () => (await api.metric('keywell_click_backlog_bytes{stage="queue"}')) === 0);
});

it('counts a redelivered batch once, sets a broken one aside, and waits for a queue that is down or full', async () => {
  const redis = await Redis.create();
  const api = await start('api', { CLICK_QUEUE_URL: redis.url });
  const codes = await newCodes(api, 3);
  const [first, second] = [1, 2].map((seed) => generateVisits(codes, 100, seed));
  await redis.kill();
  await makeVisits(api, first);
  await eventually(async () => (await api.metric('keywell_click_backlog_age_seconds{stage="memory"}')) > 0);
  await redis.start();
  await eventually(async () => (await api.metric('keywell_click_backlog_bytes{stage="queue"}')) > 0);

  const [[, [, batch]]] = JSON.parse(await redis.cli('--json', 'XRANGE', STREAM, '-', '+', 'COUNT', 1));
  for (const text of ['not a batch', batch.replace('\\t', '\\tx'), batch])
    await redis.cli('XADD', STREAM, '*', 'batch', text);
  await redis.cli('SET', `${STREAM}:bytes`, 2 ** 30);
  const length = await redis.cli('XLEN', STREAM);
  await makeVisits(api, second);
  await eventually(async () => (await api.metric('keywell_click_backlog_age_seconds{stage="memory"}')) > 0.5);
  expect(await redis.cli('XLEN', STREAM)).toBe(length);

  await start('worker', { CLICK_QUEUE_URL: redis.url });
  await expectRecount(api, codes, [...first, ...second]);
  expect([await redis.cli('XLEN', STREAM), await redis.cli('XLEN', `${STREAM}:set-aside`)]).toEqual([
    '0',
    '2',
  ]);
});

it.each([
  ['directly', 'click', async () => ({})],
  ['through a queue', 'set_aside', async () => ({ CLICK_QUEUE_URL: (await Redis.create()).url })],
])('lets no batch that the store refuses hold up the rest, %s', async (_name, what, settings) => {
  const route = await settings();
  const api = await start('api', route);
  const storer = route.CLICK_QUEUE_URL ? await start('worker', route) : api;
  const codes = await newCodes(api, 1);
  await eventually(() =>
    analytics.sql(`ALTER TABLE clicks.log ADD CHECK (lines NOT LIKE '%refused.example%')`),
  );
  await api.visit(codes[0], { ...PERSON, referer: 'https://refused.example/' });
  await eventually(async () => (await storer.metric(`keywell_clicks_dropped_total{what="${what}"}`)) === 1);
  const visits = generateVisits(codes, 20, 1);
  await makeVisits(api, visits);
  await expectRecount(api, codes, visits);
});

it('goes on while the store is down, through a restart too, and the counts arrive afterwards', async () => {
  const [api, other] = await times(2, () => start('api'));
  const codes = await newCodes(api, 5);
  const visits = generateVisits(codes, 900, 1);
  await makeVisits(api, visits.slice(0, 300));
  await analytics.kill();
  await makeVisits(api, visits.slice(300, 500));
  expect((await api.admin.get(`/api/links/${codes[0]}`)).body).toMatchObject({
    state: 'active',
    clicks: null,
  });
  expect((await api.admin.get('/api/stats')).status).toBe(503);

  await api.restart();
  await makeVisits(api, visits.slice(500, 700));
  await makeVisits(other, visits.slice(700));
  await analytics.restart();
  await expectRecount(api, codes, visits);
  expect(readdirSync(join(api.env.DATA_DIR, 'clicks'))).toEqual([]);
});

it("saves its clicks within a container's ten seconds of SIGTERM, when the databases hang", async () => {
  const api = await start('api');
  const codes = await newCodes(api, 3);
  const visits = generateVisits(codes, 200, 1);
  await makeVisits(api, visits.slice(0, 100));
  await expectRecount(api, codes, visits.slice(0, 100));
  for (const server of [postgres, analytics]) server.freeze();
  await makeVisits(api, visits.slice(100));
  api.signal('SIGTERM');
  await eventually(() => api.log.includes('were saved'), 8_000);
  await api.kill();
  for (const server of [postgres, analytics]) server.thaw();
  await api.start();
  await expectRecount(api, codes, visits);
});

it('gives up detail before totals when its backlog is full, and says so', async () => {
  const api = await start('api', { CLICK_BACKLOG_MB: '1' });
  const codes = await newCodes(api, 100);
  await analytics.stop();
  let clicks = 0;
  while (!(await api.metric('keywell_clicks_dropped_total{what="detail"}'))) {
    await times(100, (i) =>
      api.visit(codes[i], { ...PERSON, referer: `https://${'x'.repeat(200)}${clicks++}.example/` }),
    );
  }
  await eventually(async () => (await api.metric('keywell_click_backlog_bytes{stage="memory"}')) <= 2 ** 20);
  await analytics.start();
  await eventually(async () => expect((await api.admin.get('/api/stats')).body.clicks).toBe(clicks));
  expect(await api.metric('keywell_clicks_dropped_total{what="click"}')).toBe(0);
});

it('loads the most clicked links before it is ready', async () => {
  const api = await start('api');
  const [clicked, idle] = await newCodes(api, 2);
  await api.visit(clicked, PERSON);
  await eventually(async () => (await api.admin.get(`/api/links/${clicked}`)).body.clicks === 1);
  await api.restart();
  expect((await api.visit('/readyz')).status).toBe(200);
  await postgres.kill();
  expect([await api.follow(clicked), await api.follow(idle)]).toEqual(['https://example.com/', 503]);
});
