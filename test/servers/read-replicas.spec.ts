import { startPart } from '../support/cluster.js';
import { Keywell, must, times } from '../support/keywell.js';
import { Postgres } from '../support/postgres.js';
import { eventually, freePort } from '../support/processes.js';
import { Redis } from '../support/redis.js';
import { AGENTS } from '../support/visitors.js';

const [OLD, NEW] = ['https://example.com/', 'https://example.org/'];
let primary, replica, api;

beforeAll(async () => {
  primary = await Postgres.create();
  replica = await primary.replica();
  api = await startPart('start', primary, {
    DATABASE_REPLICA_URLS: replica.url(),
    METRICS_PORT: await freePort(),
  });
});

const usable = (count) =>
  eventually(async () => expect(await api.metric('keywell_replicas{state="usable"}')).toBe(count));
const hitsOn = (tier) => api.metric(`keywell_link_lookups_total{tier="${tier}",result="hit"}`);

async function replicatedLink(body) {
  const { short_code } = await api.admin.link(body);
  await eventually(
    async () => (await replica.sql('SELECT FROM links.links WHERE code = $1', [short_code])).length > 0,
  );
  return short_code;
}

describe('DATABASE_REPLICA_URLS', () => {
  beforeEach(() => usable(1));

  it('takes the reads of redirects off the primary', async () => {
    const code = await replicatedLink();
    expect(await api.follow(code)).toBe(OLD);
    expect([await hitsOn('replica'), await hitsOn('primary')]).toEqual([1, 0]);
  });

  it('neither loses a new link nor brings an old value back while it lags, and is then passed over', async () => {
    const edited = await replicatedLink();
    await replica.sql('SELECT pg_wal_replay_pause()');
    await eventually(
      async () => (await replica.sql('SELECT pg_get_wal_replay_pause_state() AS s'))[0].s === 'paused',
    );
    const { short_code } = await api.admin.link();
    must(200, await api.admin.patch(`/api/links/${edited}`, { long_url: NEW }));
    expect([await api.follow(short_code), await api.follow(edited)]).toEqual([OLD, NEW]);
    expect(await api.metric('keywell_link_lookups_total{tier="replica",result="miss"}')).toBe(2);
    await usable(0);
    await replica.sql('SELECT pg_wal_replay_resume()');
  });

  it.each(['kill', 'freeze'])('passes over a replica after a %s', async (fault) => {
    const code = await replicatedLink();
    await replica[fault]();
    expect(await api.follow(code)).toBe(OLD);
    await usable(0);
    await (fault === 'kill' ? replica.restart() : replica.thaw());
  });

  it("redirects from the replica while the primary is down, and can't tell for a code that is not there", async () => {
    const code = await replicatedLink();
    await primary.kill();
    expect([await api.follow(code), await api.follow('absent')]).toEqual([OLD, 503]);
    await primary.restart();
  });
});

describe('keywell api --redirect-only', () => {
  let region;

  beforeAll(async () => {
    const queue = { CLICK_QUEUE_URL: (await Redis.create()).url };
    [region] = await Promise.all([
      Keywell.start('api --redirect-only', { DATABASE_URL: replica.url(), ...queue }),
      startPart('worker', primary, queue),
    ]);
  });

  it('redirects from a read-only replica with no KGS, and its clicks are counted', async () => {
    const code = await replicatedLink();
    expect(await region.follow(code, { 'user-agent': AGENTS[0].text })).toBe(OLD);
    await eventually(async () =>
      expect((await api.admin.get(`/api/links/${code}/stats`)).body.clicks).toBe(1),
    );
    expect((await region.visit('/readyz')).body).toEqual({ status: 'ok', database: true });
    expect((await region.as(api.adminToken).shorten({ long_url: OLD })).status).toBe(404);
  });

  it('sees a change that commits after a later one', async () => {
    const [slow, quick] = await times(2, () => replicatedLink());
    await Promise.all([region.follow(slow), region.follow(quick)]);
    const client = await primary.connect();
    await client.query(`
      BEGIN;
      UPDATE links.links SET disabled = true, version = 2 WHERE code = '${slow}';
      INSERT INTO links.link_changes (code, domain_id, version, actor, before, after) VALUES ('${slow}', 0, 2, 'test', '{}', '{}')`);
    await api.admin.delete(`/api/links/${quick}`);
    await eventually(async () => (await region.follow(quick)) === 410);
    await client.query('COMMIT');
    await client.end();
    await eventually(async () => expect(await region.follow(slow)).toBe(410));
  });

  it('says so when its replica has stopped hearing from the primary', async () => {
    api.freeze();
    await primary.sql(`UPDATE links.era SET written_at = now() - interval '1 minute'`);
    await eventually(async () => expect((await region.visit('/readyz')).body.status).toBe('degraded'));
    api.thaw();
    await eventually(async () => expect((await region.visit('/readyz')).body.status).toBe('ok'));
  });

  it('refuses to start without a queue for its clicks', async () => {
    const { code, stderr } = await region.cli('api --redirect-only', { CLICK_QUEUE_URL: '' });
    expect([code, stderr]).toEqual([1, expect.stringContaining('CLICK_QUEUE_URL')]);
  });
});

it('believes no replica that has changes which a failover lost', async () => {
  const code = await replicatedLink();
  const lagging = await primary.replica();
  await lagging.stop();
  must(200, await api.admin.patch(`/api/links/${code}`, { long_url: NEW }));
  await replicatedLink();
  expect(await api.follow(code)).toBe(NEW);

  await primary.kill();
  await replica.stop();
  await (await lagging.at(primary.port).start()).sql('SELECT pg_promote()');
  await replica.start();
  await eventually(async () => expect(await api.follow(code)).toBe(OLD));
});
