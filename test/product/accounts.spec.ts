import { startProduct, tally, times } from '../support/keywell.js';

let keywell, admin;
beforeAll(async () => {
  keywell = await startProduct({
    TRUSTED_PROXIES: '127.0.0.1',
    ALLOW_ANONYMOUS: 'true',
    ANONYMOUS_PER_MINUTE: '3',
    CORS_ORIGINS: 'https://app.example',
  });
  admin = keywell.admin;
});

const long_url = 'https://example.com/';
const from = (ip) => ({ 'x-forwarded-for': ip });
const statuses = (replies) => tally(replies.map(({ status }) => status));

describe('API keys', () => {
  it('are shown once, stored hashed, and stop working when revoked', async () => {
    const team = await keywell.account();
    const { body: key } = await team.post('/api/keys', { name: 'ci' });
    expect((await keywell.as(key.api_key).get('/api/me')).body).toMatchObject({ id: team.id, admin: false });
    expect(
      JSON.stringify([(await team.get('/api/keys')).body, await keywell.sql('SELECT * FROM links.api_keys')]),
    ).not.toContain(key.api_key.slice(3));
    expect((await team.delete(`/api/keys/${key.id}`)).status).toBe(204);
    expect((await keywell.as(key.api_key).get('/api/me')).status).toBe(401);
  });

  it("can't be made or listed for another account", async () => {
    const [team, other] = await times(2, () => keywell.account());
    expect((await team.post('/api/keys', { name: 'spy', account_id: other.id })).status).toBe(403);
    expect((await team.get(`/api/keys?account_id=${other.id}`)).status).toBe(403);
  });

  it('stop while their account is suspended, whose links still redirect', async () => {
    const team = await keywell.account();
    const { short_code } = await team.link();
    await admin.patch(`/api/admin/accounts/${team.id}`, { suspended: true });
    expect((await team.get('/api/links')).body).toMatchObject({ status: 403, code: 'account_suspended' });
    expect(await keywell.follow(short_code)).toBe(long_url);
    await admin.patch(`/api/admin/accounts/${team.id}`, { suspended: false });
    expect((await team.get('/api/links')).status).toBe(200);
  });
});

describe('quotas', () => {
  it('are exact under concurrency, and a delete frees its share', async () => {
    const team = await keywell.account({ max_links: 25 });
    const replies = await times(60, () => team.shorten({ long_url }));
    expect(statuses(replies)).toEqual({ 201: 25, 403: 35 });
    expect((await team.get('/api/me')).body).toMatchObject({
      link_count: 25,
      stored_bytes: 25 * 27,
      max_links: 25,
    });

    const { short_code } = replies.find(({ status }) => status === 201).body;
    await times(3, () => team.delete(`/api/links/${short_code}`));
    expect(statuses(await times(3, () => team.shorten({ long_url })))).toEqual({ 201: 1, 403: 2 });
  });

  it('count the bytes of creates and edits', async () => {
    const team = await keywell.account({ max_bytes: 40 });
    const { short_code } = await team.link({ title: 'éé', tags: ['t'], meta: { k: 'v' } });
    expect((await team.get('/api/me')).body.stored_bytes).toBe(7 + 20 + 4 + 1 + 2);
    const tooLong = await team.patch(`/api/links/${short_code}`, { title: 'x'.repeat(11) });
    expect(tooLong.body).toMatchObject({
      code: 'quota_exceeded',
      detail: expect.stringContaining('40 stored bytes'),
    });
    await team.patch(`/api/links/${short_code}`, { title: null });
    expect((await team.get('/api/me')).body.stored_bytes).toBe(30);
  });
});

describe('rate limits', () => {
  it('allow an account 100 requests a minute, and never limit redirects or the admin', async () => {
    const team = await keywell.account({ requests_per_minute: undefined });
    const { short_code } = await team.link();
    const replies = await times(105, () => team.get('/api/me'));
    expect(statuses(replies)).toEqual({ 200: 99, 429: 6 });
    expect(replies.find(({ status }) => status === 429)).toMatchObject({
      body: { code: 'rate_limited', detail: expect.stringContaining('"account" limit of 100') },
      headers: {
        'retry-after': expect.stringMatching(/^\d+$/),
        ratelimit: expect.stringMatching(/^"account";r=0;t=\d+$/),
        'ratelimit-policy': '"account";q=100;w=60',
      },
    });
    expect(statuses(await times(150, () => keywell.visit(short_code)))).toEqual({ 302: 150 });
    expect(statuses(await times(150, () => admin.get('/api/me')))).toEqual({ 200: 150 });
  });

  it('count a batch as one request for each 100 links', async () => {
    const team = await keywell.account({ requests_per_minute: 10 });
    const batch = (count) => team.post('/api/shorten/batch', { links: Array(count).fill({ long_url }) });
    expect((await batch(301)).headers.ratelimit).toMatch(/;r=6;/);
    expect((await batch(1_001)).body).toMatchObject({
      code: 'batch_too_large',
      detail: expect.stringContaining('1000'),
    });
    expect((await batch(700)).status).toBe(429);
    expect((await batch(400)).status).toBe(200);
  });

  it('slow down guessing from one /64, but not a key that has worked', async () => {
    const team = await keywell.account();
    await team.get('/api/me');
    const replies = [];
    for (let i = 0; i < 22; i++)
      replies.push(await keywell.as(`guess-${i}`).get('/api/me', from(`2001:db8::${i + 1}`)));
    expect(statuses(replies)).toEqual({ 401: 20, 429: 2 });
    expect(replies.at(-1).body.detail).toContain('"failed-sign-ins"');
    expect((await team.get('/api/me', from('2001:db8::1'))).status).toBe(200);
    expect((await keywell.as('guess').get('/api/me', from('2001:db8:0:1::1'))).status).toBe(401);
  });
});

describe('when opted in', () => {
  it('anyone may shorten a little, without an alias', async () => {
    const anyone = keywell.as(null);
    expect(statuses(await times(5, () => anyone.shorten({ long_url }, from('192.0.2.1'))))).toEqual({
      201: 3,
      429: 2,
    });
    expect((await anyone.shorten({ long_url, custom_alias: 'mine' }, from('192.0.2.2'))).status).toBe(401);
    expect((await anyone.post('/api/shorten/batch', { links: [{ long_url }] })).status).toBe(401);
  });

  it('listed origins may call from a browser', async () => {
    const preflight = (origin) =>
      keywell.visit('/api/shorten', { origin, 'access-control-request-method': 'POST' }, 'OPTIONS');
    expect((await preflight('https://app.example')).headers['access-control-allow-origin']).toBe(
      'https://app.example',
    );
    expect((await preflight('https://other.example')).headers).not.toHaveProperty(
      'access-control-allow-origin',
    );
  });

  it('creates are limited by address, which only a trusted proxy may name', async () => {
    await keywell.restart({ CREATES_PER_IP_PER_MINUTE: '2', TRUSTED_PROXIES: '', CORS_ORIGINS: '' });
    const team = await keywell.account();
    expect(statuses(await times(4, (i) => team.shorten({ long_url }, from(`192.0.2.${i}`))))).toEqual({
      201: 2,
      429: 2,
    });
    const read = await team.get('/api/links', { origin: 'https://app.example' });
    expect([read.status, read.headers['access-control-allow-origin']]).toEqual([200, undefined]);
  });
});
