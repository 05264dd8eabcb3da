import { join } from 'node:path';
import { startPart } from '../support/cluster.js';
import { must, tally, times } from '../support/keywell.js';
import { Postgres } from '../support/postgres.js';
import { eventually, freePort, output, scratchDir } from '../support/processes.js';
import { Redis } from '../support/redis.js';

const [OLD, NEW] = ['https://example.com/', 'https://example.org/'];
let postgres, redis, kgs, one, two;

async function startApi(settings) {
  const own = { KGS_ADDRESS: kgs.address, METRICS_PORT: await freePort(), REDIS_URL: redis.url };
  return startPart('api', postgres, { ...own, ...settings });
}

beforeAll(async () => {
  [postgres, redis] = await Promise.all([Postgres.create(), Redis.create()]);
  kgs = await startPart('kgs', postgres);
  [one, two] = await times(2, () => startApi());
});

const usesRedis = (...apis) =>
  Promise.all(apis.map((api) => eventually(async () => (await api.metric('keywell_redis_up')) === 1)));
const lookups = (api, tier, result) =>
  api.metric(`keywell_link_lookups_total{tier="${tier}",result="${result}"}`);
const entryOf = async (code) => (await redis.cli('KEYS', `short:*/${code}`)) || false;

/** A link that `one` has served, and so put in Redis. */
async function sharedLink() {
  await usesRedis(one, two);
  const { short_code } = await one.admin.link();
  await one.follow(short_code);
  return [short_code, await eventually(() => entryOf(short_code))];
}

it("serves another instance's link from Redis, which keeps it for about a day", async () => {
  const [code, key] = await sharedLink();
  const before = await Promise.all([lookups(two, 'redis', 'hit'), lookups(two, 'primary', 'hit')]);
  expect(await two.follow(code)).toBe(OLD);
  expect([await lookups(two, 'redis', 'hit'), await lookups(two, 'primary', 'hit')]).toEqual([
    before[0] + 1,
    before[1],
  ]);
  expect(Math.abs(Number(await redis.cli('TTL', key)) - 24 * 3_600)).toBeLessThan(3_700);
});

it('reads a cold link once for 1,000 simultaneous requests', async () => {
  const { short_code } = await two.admin.link();
  const before = await lookups(one, 'primary', 'hit');
  // The lock holds the first read up until every request has arrived.
  const misses = await lookups(one, 'memory', 'miss');
  const client = await postgres.connect();
  await client.query('BEGIN; LOCK links.links');
  const visits = times(1_000, () => one.follow(short_code));
  await eventually(async () => (await lookups(one, 'memory', 'miss')) === misses + 1_000);
  await client.end();
  expect(tally(await visits)).toEqual({ [OLD]: 1_000 });
  expect(await lookups(one, 'primary', 'hit')).toBe(before + 1);
});

it('serves no old value that a slow fill puts in Redis after an edit', async () => {
  const [code, key] = await sharedLink();
  const old = await redis.cli('GET', key);
  must(200, await one.admin.patch(`/api/links/${code}`, { long_url: NEW }));
  await redis.cli('SET', key, old);
  expect(await one.follow(code)).toBe(NEW);
  await eventually(async () => expect(await redis.cli('GET', key)).toContain(NEW));
});

it('keeps a link disabled when Redis returns from an old snapshot, also on an instance that starts later', async () => {
  const [code, key] = await sharedLink();
  const old = await redis.cli('GET', key);
  await redis.cli('SAVE');
  await redis.kill();
  must(200, await one.admin.patch(`/api/links/${code}`, { disabled: true }));
  await redis.start();
  expect(await redis.cli('GET', key)).toBe(old);
  const later = await startApi();
  await usesRedis(later, two);
  for (const api of [later, two]) {
    await redis.cli('SET', key, old);
    expect(await api.follow(code)).toBe(410);
  }
  await later.stop();
});

it('serves no old value after more changes than an instance follows one by one', async () => {
  const [code] = await sharedLink();
  const witness = (await sharedLink())[0];
  await two.follow(witness);
  await postgres.sql(`
    BEGIN;
    INSERT INTO links.link_changes (code, domain_id, version, actor, before, after)
    SELECT 'bulk' || i, 0, 2, 'test', '{}', '{}' FROM generate_series(1, 25000) AS i;
    UPDATE links.links SET disabled = true, version = 2 WHERE code IN ('${code}', '${witness}');
    INSERT INTO links.link_changes (code, domain_id, version, actor, before, after)
    SELECT unnest(ARRAY['${code}', '${witness}']), 0, 2, 'test', '{}', '{}';
    COMMIT`);
  await eventually(async () => expect(await two.follow(witness)).toBe(410));
  expect(await two.follow(code)).toBe(410);
});

it('goes on after one time-out when Redis stops answering, and returns to it', async () => {
  const links = await times(20, () => one.admin.link());
  await usesRedis(two);
  const before = await lookups(two, 'redis', 'error');
  redis.freeze();
  for (const { short_code } of links) expect(await two.follow(short_code)).toBe(OLD);
  expect(await lookups(two, 'redis', 'error')).toBe(before + 1);
  redis.thaw();
  await usesRedis(two);
});

it('shares rate limits, and keeps them in each process while Redis is away', async () => {
  const statuses = async () => {
    const { api_key } = await one.account({ requests_per_minute: 4 });
    const replies = [];
    for (let i = 0; i < 12; i++) replies.push(await [one, two][i % 2].as(api_key).get('/api/me'));
    return tally(replies.map(({ status }) => status));
  };
  await usesRedis(one, two);
  expect(await statuses()).toEqual({ 200: 4, 429: 8 });
  await redis.kill();
  expect(await statuses()).toEqual({ 200: 8, 429: 4 });
  await redis.start();
});

it('shares links and limits through a Cluster, with TLS and a password', async () => {
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(scratchDir(), name));
  const request = '-x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1';
  await output('openssl', ['req', ...request.split(' '), '-out', cert, '-keyout', key]);
  const tls = `--port 0 --tls-port $PORT --tls-cert-file ${cert} --tls-key-file ${key} --tls-ca-cert-file ${cert}`;
  const [node] = await Redis.cluster(
    0,
    `${tls} --tls-cluster yes --tls-auth-clients no --requirepass p@ss/word`.split(' '),
    ['--tls', '--cacert', cert, '--no-auth-warning', '-a', 'p@ss/word'],
  );
  const REDIS_URL = `rediss://:${encodeURIComponent('p@ss/word')}@127.0.0.1:${node.port}`;
  const [first, second] = await times(2, () => startApi({ REDIS_URL, NODE_EXTRA_CA_CERTS: cert }));
  await usesRedis(first, second);

  const links = await times(30, () => first.admin.link());
  const visitAll = (api) => Promise.all(links.map(({ short_code }) => api.follow(short_code)));
  await visitAll(first);
  const { api_key } = await first.account({ requests_per_minute: 1 });
  const statuses = [await first.as(api_key).get('/api/me'), await second.as(api_key).get('/api/me')];
  expect(statuses.map(({ status }) => status)).toEqual([200, 429]);
  expect(tally(await visitAll(second))).toEqual({ [OLD]: 30 });
  expect(await lookups(second, 'redis', 'hit')).toBeGreaterThan(0);
  await Promise.all([first.stop(), second.stop()]);
});

it('forgets what Redis has from after the point that the database is restored to', async () => {
  const { short_code } = await one.admin.link();
  await postgres.stop();
  const restore = postgres.copyFiles();
  await postgres.start();
  await eventually(async () =>
    must(200, await one.admin.patch(`/api/links/${short_code}`, { long_url: NEW })),
  );
  await usesRedis(one);
  expect(await one.follow(short_code)).toBe(NEW);
  await eventually(() => entryOf(short_code));

  await Promise.all([one.stop(), two.stop()]);
  await postgres.stop();
  restore();
  await postgres.start();
  await two.start();
  await usesRedis(two);
  expect(await two.follow(short_code)).toBe(OLD);
});
