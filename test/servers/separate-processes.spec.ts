import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { startPart } from '../support/cluster.js';
import { must, tally, times } from '../support/keywell.js';
import { Postgres } from '../support/postgres.js';
import { eventually, freePort } from '../support/processes.js';

const long_url = 'https://example.com/';
let postgres, kgs, one, two;

beforeAll(async () => {
  postgres = await Postgres.create();
  const shared = { KGS_PORT: await freePort(), BASE_URL: 'https://sho.example' };
  [kgs, one, two] = await Promise.all(['kgs', 'api', 'api'].map((part) => startPart(part, postgres, shared)));
  await eventually(() => Promise.all([one.admin.link(), two.admin.link()]));
});

const on = (i) => [one, two][i % 2];
const withinASecond = (check) => eventually(check, 1_000);

it('migrates once when instances start together on an empty database', async () => {
  const names = (await postgres.sql('SELECT name FROM links.migrations')).map(({ name }) => name);
  expect([names.length > 0, new Set(names).size]).toEqual([true, names.length]);
});

it('gives an alias to one of 50 requests at once, on two instances', async () => {
  const accounts = await times(5, () => one.account());
  const replies = await times(50, (i) =>
    on(i)
      .as(accounts[i % 5].api_key)
      .shorten({ long_url, custom_alias: 'wanted' }),
  );
  expect(tally(replies.map(({ status }) => status))).toEqual({ 201: 1, 409: 49 });
});

it("reads each link once for an export, when the planner's statistics are from before its import", async () => {
  await postgres.sql('ALTER TABLE links.links SET (autovacuum_enabled = off)');
  const team = await two.account();
  must(200, await team.post('/api/import', Array.from({ length: 6_000 }, (_, i) => long_url + i).join('\n')));
  must(200, await team.get('/api/export'));
  // A backend reports its counts when it ends. Indexing for search reads each link once too.
  await two.restart();
  const [{ read }] = await postgres.sql(
    `SELECT (seq_tup_read + idx_tup_fetch)::integer AS read FROM pg_stat_user_tables WHERE relname = 'links'`,
  );
  expect([read >= 6_000, read < 3 * 6_000]).toEqual([true, true]);
});

it('outlives a database that shuts down just as it accepts a connection', async () => {
  const shutdown = Buffer.from('E\0\0\0\x19SFATAL\0C57P01\0Mstop\0\0');
  const sockets = [];
  let isStopping = false;
  const proxy = createServer((client) => {
    const server = connect(postgres.port, '127.0.0.1');
    sockets.push(...[client, server].map((socket) => socket.on('error', () => undefined)));
    client.pipe(server);
    if (isStopping) server.once('data', (welcome) => client.end(Buffer.concat([welcome, shutdown])));
    else server.pipe(client);
  }).unref();
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const DATABASE_URL = postgres.url().replace(postgres.port, proxy.address().port);
  const api = await startPart('api', postgres, { DATABASE_URL });

  isStopping = true;
  for (const socket of sockets) socket.destroy();
  for (let i = 0; i < 5; i++) expect((await api.admin.get('/api/links')).status).toBe(503);
  isStopping = false;
  await eventually(async () => must(200, await api.admin.get('/api/links')));
  await api.kill();
  for (const socket of sockets) socket.destroy();
  proxy.close();
});

it('keeps quotas, reuse and idempotency exact across instances', async () => {
  const { api_key } = await one.account({ max_links: 12 });
  const distinct = async (...request) =>
    new Set(
      (
        await times(30, (i) =>
          on(i)
            .as(api_key)
            .shorten(...request),
        )
      ).map(({ body }) => body.short_code ?? body.code),
    );
  expect((await distinct({ long_url, reuse_existing: true })).size).toBe(1);
  expect((await distinct({ long_url }, { 'idempotency-key': 'k' })).size).toBe(1);
  expect([...(await distinct({ long_url }))].filter((code) => code !== 'quota_exceeded')).toHaveLength(10);
});

it('shows every change on the other instance within a second, under redirect load', async () => {
  expect(await two.follow('changing')).toBe(404);
  let visiting = true;
  const load = times(16, async () => {
    while (visiting) await two.follow('changing');
  });
  try {
    const steps = [
      [() => one.admin.link({ custom_alias: 'changing' }), long_url],
      [() => one.admin.patch('/api/links/changing', { long_url: 'example.org' }), 'https://example.org/'],
      [() => one.admin.patch('/api/links/changing', { disabled: true }), 410],
      [() => one.admin.patch('/api/links/changing', { disabled: false }), 'https://example.org/'],
      [() => one.admin.delete('/api/links/changing'), 410],
    ];
    for (const [change, result] of steps) {
      await change();
      await withinASecond(async () => expect(await two.follow('changing')).toBe(result));
    }
  } finally {
    visiting = false;
    await load;
  }
});

it('sees a change that commits after a later one', async () => {
  const [slow, quick] = await times(2, () => one.admin.link());
  await Promise.all([two.follow(slow.short_code), two.follow(quick.short_code)]);
  const client = await postgres.connect();
  await client.query(`
    BEGIN;
    UPDATE links.links SET disabled = true, version = 2 WHERE code = '${slow.short_code}';
    INSERT INTO links.link_changes (code, domain_id, version, actor, before, after) VALUES ('${slow.short_code}', 0, 2, 'test', '{}', '{}')`);
  await one.admin.delete(`/api/links/${quick.short_code}`);
  await withinASecond(async () => (await two.follow(quick.short_code)) === 410);
  await client.query('COMMIT');
  await client.end();
  await withinASecond(async () => expect(await two.follow(slow.short_code)).toBe(410));
});

it('ends a revoked key, and knows a new domain, on the other instance', async () => {
  const { api_key } = await one.account();
  must(201, await one.admin.post('/api/admin/domains', { host: 'new.example' }));
  await two.as(api_key).link({ domain: 'new.example' });
  const [{ id }] = (await one.as(api_key).get('/api/keys')).body.api_keys;
  await one.admin.delete(`/api/keys/${id}`);
  await withinASecond(async () => expect((await two.as(api_key).get('/api/me')).status).toBe(401));
});

it('serves many more concurrent edits than it has connections', async () => {
  const links = await times(80, () => one.admin.link());
  const replies = await Promise.all(
    links.map(({ short_code }) => one.admin.patch(`/api/links/${short_code}`, { long_url: 'example.org' })),
  );
  expect(tally(replies.map(({ status }) => status))).toEqual({ 200: 80 });
});

it('shortens from its buffer while the KGS is down, then says when to retry, and resumes by itself', async () => {
  await one.restart();
  const { short_code } = await one.admin.link();
  await kgs.stop();
  let created = 0;
  let reply;
  while ((reply = await one.admin.shorten({ long_url })).status === 201) created++;
  expect(created).toBe(999);
  expect(reply).toMatchObject({
    status: 503,
    headers: { 'retry-after': '1' },
    body: { code: 'keys_unavailable' },
  });
  expect((await one.admin.shorten({ long_url, custom_alias: 'later' })).status).toBe(503);

  await one.restart();
  expect(await one.follow(short_code)).toBe(long_url);
  expect(await one.visit('/readyz')).toMatchObject({
    status: 200,
    body: { status: 'degraded', keys: false },
  });
  await kgs.start();
  await eventually(() => one.admin.link(), 5_000);
});

it.each(['kill', 'freeze'])(
  "redirects cached links and can't tell for others after a %s of the database",
  async (fault) => {
    const [cached, cold] = await times(2, () => one.admin.link());
    await one.follow(cached.short_code);
    await postgres[fault]();
    const [create, visit] = await Promise.all([one.admin.shorten({ long_url }), one.visit(cold.short_code)]);
    expect([create.status, visit.status, await one.follow(cached.short_code)]).toEqual([503, 503, long_url]);

    await (fault === 'kill' ? postgres.restart() : postgres.thaw());
    expect(await one.follow(cold.short_code)).toBe(long_url);
    const { short_code } = await eventually(() => one.admin.link());
    expect(await two.follow(short_code)).toBe(long_url);
  },
);
