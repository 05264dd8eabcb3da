import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { startPart } from '../support/cluster.js';
import { must, times } from '../support/keywell.js';
import { Nginx } from '../support/nginx.js';
import { Postgres } from '../support/postgres.js';
import { eventually, freePort } from '../support/processes.js';
import { PERSON } from '../support/visitors.js';

const DESTINATION = 'https://example.com/';
let postgres, apis, nginx;

beforeAll(async () => {
  postgres = await Postgres.create();
  const kgs = await startPart('kgs', postgres);
  apis = await times(2, async () =>
    startPart('api', postgres, {
      KGS_ADDRESS: kgs.address,
      TRUSTED_PROXIES: '127.0.0.1',
      METRICS_PORT: await freePort(),
    }),
  );
  nginx = await Nginx.before(apis);
});

const newCode = async (fields) => (await nginx.admin.link(fields)).short_code;

function expectStats(code, expected) {
  return eventually(async () =>
    expect((await nginx.admin.get(`/api/links/${code}/stats`)).body).toMatchObject(expected),
  );
}

/** The local ports of the open connections to an instance. */
function connectionsTo({ env }) {
  const rows = readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((row) => row.trim().split(/\s+/));
  return rows
    .filter(([, , peer, state]) => state === '01' && parseInt(peer.split(':')[1], 16) === env.PORT)
    .map(([, own]) => own);
}

it('spreads visits over both instances, on connections that it keeps, and caches none', async () => {
  const code = await newCode();
  for (let i = 0; i < 20; i++) expect(await nginx.follow(code, PERSON)).toBe(DESTINATION);
  for (const api of apis) expect(connectionsTo(api)).not.toEqual([]);
  await expectStats(code, { clicks: 20 });
  for (const api of apis) expect(await api.metric('keywell_clicks_captured_total')).toBeGreaterThan(0);
});

it('passes destinations, long queries and the domain on unchanged', async () => {
  must(201, await nginx.admin.post('/api/admin/domains', { host: 'go.example' }));
  const code = await newCode({ long_url: 'http://api/a%2Fb', domain: 'go.example', forward_query: true });
  const query = `?q=${'%2F'.repeat(2_000)}`;
  await eventually(async () =>
    expect(await nginx.follow(`/${code}${query}`, { host: 'go.example' })).toBe(`http://api/a%2Fb${query}`),
  );
});

it("believes no visitor's X-Forwarded-For", async () => {
  const code = await newCode();
  await nginx.visit(code, { ...PERSON, 'x-forwarded-for': '8.8.8.8' });
  await expectStats(code, { countries: [{ name: '(unknown)', clicks: 1 }] });
});

it("keeps a caller's request id, and replaces one that is malformed", async () => {
  const idOf = async (id) =>
    (await nginx.admin.get('/api/me', { 'x-request-id': id })).headers['x-request-id'];
  expect(await idOf('order-12345')).toBe('order-12345');
  expect(await idOf('not an id')).toMatch(/^[\da-f]{32}$/);
});

it('streams an import and an export of over a megabyte', async () => {
  const account = await nginx.account();
  const file = `url\n${Array.from({ length: 1_200 }, (_, i) => `${DESTINATION}${i}/${'x'.repeat(1_000)}\n`).join('')}`;
  const { body } = await account.post('/api/import', file, { accept: 'application/x-ndjson' });
  expect(JSON.parse(body.trim().split('\n').at(-1))).toMatchObject({ type: 'summary', created: 1_200 });
  expect((await account.get('/api/export?format=jsonl')).body.trim().split('\n')).toHaveLength(1_200);
});

it('lets the API refuse an upload that has only begun', async () => {
  const upload = request({
    host: '127.0.0.1',
    port: nginx.env.PORT,
    method: 'POST',
    path: '/api/import',
    headers: { 'content-length': 2 ** 30 },
  });
  upload.write('url\n');
  const [response] = await once(upload, 'response');
  expect(JSON.parse(await text(response))).toMatchObject({ code: 'token_missing' });
  upload.destroy();
});

it('moves on from a frozen instance', async () => {
  const code = await newCode();
  apis[0].freeze();
  expect(await times(10, () => nginx.follow(code))).toEqual(Array(10).fill(DESTINATION));
  apis[0].thaw();
  await eventually(() => nginx.logged.some(({ answers }) => answers === '504, 302'));
});

it('never repeats a create that an instance may have made, but moves on one that was not sent', async () => {
  const blocker = await postgres.connect();
  await blocker.query('BEGIN; LOCK links.links IN SHARE MODE');
  const replies = times(2, () => nginx.admin.shorten({ long_url: DESTINATION }));
  const waiting = `SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'`;
  await eventually(async () => (await postgres.sql(waiting)).length === 2);
  await apis[0].kill();
  await blocker.end();
  expect((await replies).map(({ body }) => body.code ?? 'created').sort()).toEqual([
    'api_unavailable',
    'created',
  ]);
  for (let i = 0; i < 4; i++) await newCode();
});

it('answers 503 with a request id when no instance does, and logs that without the visitor', async () => {
  await apis[1].kill();
  const visit = request({
    host: '127.0.0.1',
    localAddress: '127.0.0.77',
    port: nginx.env.PORT,
    path: '/sale',
  });
  const [response] = await once(visit.end(), 'response');
  expect([response.statusCode, JSON.parse(await text(response)).code]).toEqual([503, 'api_unavailable']);
  const request_id = response.headers['x-request-id'];
  await eventually(() =>
    expect(nginx.logged.at(-1)).toMatchObject({ request_id, path: '/sale', answers: '502, 502' }),
  );
  expect(nginx.log + JSON.stringify(nginx.logged)).not.toContain('127.0.0.77');
});

describe('with EDGE_CACHE_SECONDS', () => {
  beforeAll(() => Promise.all(apis.map((api) => api.restart({ EDGE_CACHE_SECONDS: '60' }))));

  it('serves a redirect itself, so that repeats go uncounted and an edit waits', async () => {
    const code = await newCode();
    await nginx.visit(code, PERSON, 'HEAD');
    await nginx.visit(code, PERSON);
    expect(await nginx.follow(code, PERSON)).toBe(DESTINATION);
    await expectStats(code, { clicks: 1, bot_clicks: 1 });
    must(200, await nginx.admin.patch(`/api/links/${code}`, { disabled: true }));
    for (const api of apis) await eventually(async () => (await api.follow(code)) === 410);
    expect(await nginx.follow(code, PERSON)).toBe(DESTINATION);
  });

  it('keeps domains apart, and remembers no unknown code', async () => {
    expect(await nginx.follow('shared')).toBe(404);
    await newCode({ custom_alias: 'shared' });
    await eventually(async () => (await nginx.follow('shared')) === DESTINATION);
    expect(await nginx.follow('shared', { host: 'go.example' })).toBe(404);
  });

  it("never serves a redirect past its link's expiry", async () => {
    // Within a second, which nginx keeps an entry to the end of.
    const expiry = Math.ceil(Date.now() / 1_000) * 1_000 + 4_100;
    const code = await newCode({ expires_at: new Date(expiry).toISOString() });
    let lastServed;
    await eventually(async () => {
      const asked = Date.now();
      if ((await nginx.follow(code)) === 410) return true;
      lastServed = asked;
      return false;
    });
    expect(lastServed).toBeLessThan(expiry);
  });
});
