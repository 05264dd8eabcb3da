import jsQR from 'jsqr';
import { PNG } from 'pngjs';
import { must, startProduct, tally, times } from '../support/keywell.js';
import { eventually, freePort } from '../support/processes.js';

let keywell, admin, team;
beforeAll(async () => {
  keywell = await startProduct({ BASE_URL: 'https://sho.example', METRICS_PORT: await freePort() });
  admin = keywell.admin;
  team = await keywell.account();
});

const long_url = 'https://example.com/';
const path = ({ short_code }) => `/api/links/${short_code}`;
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1_000).toISOString();
const batch = (as, links, headers) => as.post('/api/shorten/batch', { links }, headers);

describe('editing', () => {
  it('shows an edit, a disable and a delete at once, and never frees the code', async () => {
    const link = await team.link({ custom_alias: 'printed' });
    const seen = [await keywell.follow('printed')];
    for (const patch of [{ long_url: 'example.org' }, { disabled: true }, { disabled: false }]) {
      must(200, await team.patch(path(link), patch));
      seen.push(await keywell.follow('printed'));
    }
    must(204, await team.delete(path(link)));
    expect([...seen, await keywell.follow('printed')]).toEqual([
      long_url,
      'https://example.org/',
      410,
      'https://example.org/',
      410,
    ]);
    expect((await team.patch(path(link), { disabled: false })).status).toBe(410);
    for (const account of [team, await keywell.account()]) {
      expect((await account.shorten({ long_url, custom_alias: 'printed' })).status).toBe(409);
    }
  });

  it('never serves the old destination after an edit, whatever reads were in flight', async () => {
    const link = await team.link();
    let visiting = true;
    const visitors = times(8, async () => {
      while (visiting) await keywell.follow(link.short_code);
    });
    const stale = [];
    for (let i = 0; i < 40; i++) {
      await team.patch(path(link), { long_url: long_url + i });
      if ((await keywell.follow(link.short_code)) !== long_url + i) stale.push(i);
    }
    visiting = false;
    await visitors;
    expect(stale).toEqual([]);
  });

  it('keeps a field that is left out, clears one that is null, and checks like a create', async () => {
    const link = await team.link({
      expires_at: inSeconds(100),
      title: 'Kept',
      tags: ['a', 'a'],
      meta: { k: 'v' },
    });
    expect((await team.patch(path(link), {})).body).toEqual({ ...link, tags: ['a'] });
    expect((await team.patch(path(link), { expires_at: null })).body).toEqual({
      ...link,
      expires_at: null,
      version: 2,
    });
    const tooMuch = [
      { title: 'x'.repeat(501) },
      { tags: Array(21).fill('t') },
      { meta: { k: 1 } },
      { redirect_status: 303 },
    ];
    for (const patch of [
      { long_url: 'https://sho.example/x' },
      { starts_at: inSeconds(9), expires_at: inSeconds(5) },
      ...tooMuch,
    ]) {
      expect((await team.patch(path(link), patch)).status).toBe(400);
    }
  });

  it('records who changed what, from what, and when', async () => {
    const link = await team.link({ title: 'Old' });
    await admin.patch(path(link), { title: 'New', long_url });
    await team.delete(path(link));
    const first = (await team.get(`${path(link)}/history?limit=2`)).body;
    const second = (await team.get(`${path(link)}/history?cursor=${first.next_cursor}`)).body;
    expect([...first.changes, ...second.changes]).toMatchObject([
      { version: 3, action: 'deleted', actor: expect.stringMatching(/^first \(key \d+\)$/) },
      { version: 2, action: 'edited', actor: 'admin', before: { title: 'Old' }, after: { title: 'New' } },
      { version: 1, action: 'created', changed_at: link.created_at },
    ]);
    expect(Object.keys(first.changes[1].after)).toEqual(['title']);
  });
});

describe('options', () => {
  it('works from starts_at, goes to expired_url after expires_at, and is revived by a later date', async () => {
    const link = await team.link({
      starts_at: inSeconds(0.7),
      expires_at: inSeconds(1.7),
      expired_url: 'example.com/over',
    });
    expect(await keywell.follow(link.short_code)).toBe(404);
    for (const place of [long_url, `${long_url}over`])
      await eventually(async () => (await keywell.follow(link.short_code)) === place);
    expect((await team.get(path(link))).body.state).toBe('expired');
    await team.patch(path(link), { expires_at: inSeconds(100) });
    expect(await keywell.follow(link.short_code)).toBe(long_url);
  });

  it.each([
    [301, undefined, /^private, max-age=3600$/],
    [308, 100, /^private, max-age=9\d$/],
    [307, undefined, /^no-store$/],
  ])(
    'redirects with %i, and lets browsers keep that only for a while',
    async (redirect_status, seconds, caching) => {
      const link = await team.link({ redirect_status, expires_at: seconds && inSeconds(seconds) });
      expect(await keywell.visit(link.short_code)).toMatchObject({
        status: redirect_status,
        headers: { 'cache-control': expect.stringMatching(caching) },
      });
    },
  );

  it.each([
    ['?a=1#top', true, '?a=1&b=%2F#top'],
    ['#x?y', true, '?b=%2F#x?y'],
    ['?', true, '?b=%2F'],
    ['?a=1', false, '?a=1'],
  ])('with %s and forward_query %s leads to %s', async (ending, forward_query, result) => {
    const { short_code } = await team.link({ long_url: long_url + ending, forward_query });
    // The first visit takes the route, and the others come from the cache.
    expect(await keywell.follow(`/${short_code}?b=%2F`)).toBe(long_url + result);
    expect(await keywell.follow(`/${short_code}?b=%2F`)).toBe(long_url + result);
    expect(await keywell.follow(short_code)).toBe(long_url + ending);
  });

  it('draws a QR code that reads as the short URL', async () => {
    const link = await team.link();
    const { data, width, height } = PNG.sync.read(
      (await team.get(`${path(link)}/qr?format=png&size=256`)).bytes,
    );
    expect([width, jsQR(Uint8ClampedArray.from(data), width, height).data]).toEqual([256, link.short_url]);
    expect(await team.get(`${path(link)}/qr`)).toMatchObject({
      body: expect.stringMatching(/^<svg/),
      headers: { 'content-type': 'image/svg+xml' },
    });
  });
});

describe('domains', () => {
  it('each have their own codes, pool and targets', async () => {
    await keywell.kgs.CreatePool({ name: 'sms', length: 12, high_mark: 0 });
    const settings = { pool: 'sms', root_url: 'example.com/home', not_found_url: 'example.com/404' };
    must(201, await admin.post('/api/admin/domains', { host: 'Go.Example', ...settings }));
    const go = { host: 'GO.example:8080' };
    await team.link({ custom_alias: 'both' });
    const other = await keywell.account();
    const link = await other.link({ custom_alias: 'both', domain: 'go.example', long_url: 'example.org' });

    expect(link.short_url).toBe('https://go.example/both');
    expect([await keywell.follow('both'), await keywell.follow('both', go)]).toEqual([
      long_url,
      'https://example.org/',
    ]);
    expect([
      await keywell.follow('/', go),
      await keywell.follow('nope', go),
      await keywell.follow('nope'),
    ]).toEqual([`${long_url}home`, `${long_url}404`, 404]);
    expect((await other.link({ domain: 'go.example' })).short_code).toHaveLength(12);
    expect([
      (await other.get(path(link))).status,
      (await other.get(`${path(link)}?domain=go.example`)).status,
    ]).toEqual([404, 200]);
    expect((await other.get('/api/links?domain=sho.example')).body.links).toEqual([]);
    expect((await team.shorten({ long_url: 'http://go.example/x' })).body.code).toBe('url_is_short');
  });

  it.each([
    [{ host: 'sho.example' }, 'domain_exists'],
    [{ host: 'a.example/path' }, 'domain_invalid'],
    [{ host: 'a.example', pool: 'nope' }, 'pool_unusable'],
    [{ host: 'a.example', not_found_url: 'a.example/404' }, 'url_is_short'],
  ])('refuse %j', async (domain, code) => {
    expect((await admin.post('/api/admin/domains', domain)).body.code).toBe(code);
  });

  it('keep their links when BASE_URL changes', async () => {
    const link = await team.link();
    await keywell.restart({ BASE_URL: 'https://new.example' });
    expect((await team.get(path(link))).body.short_url).toBe(`https://new.example/${link.short_code}`);
  });
});

describe('retries', () => {
  const key = (name) => ({ 'idempotency-key': name });

  it('make a new link by default', async () => {
    expect((await team.link()).short_code).not.toBe((await team.link()).short_code);
  });

  it.each([[{ long_url }], [{ long_url, custom_alias: 'once' }]])(
    'with an Idempotency-Key replay the reply to %j',
    async (body) => {
      const account = await keywell.account();
      const replies = await times(20, () => account.shorten(body, key('k')));
      await account.patch(path(replies[0].body), { title: 'Changed since' });
      replies.push(await account.shorten(body, key('k')));
      expect(new Set(replies.map(({ status, bytes }) => `${status} ${bytes}`))).toEqual(
        new Set([`201 ${replies[0].bytes}`]),
      );
      expect((await account.shorten({ long_url, custom_alias: 'other' }, key('k'))).status).toBe(422);
      expect((await account.get('/api/me')).body.link_count).toBe(1);
    },
  );

  it("leave a key free after a refusal, in another account, and after 24 hours, and don't claim on a 422", async () => {
    expect((await team.shorten({ long_url: 'hello' }, key('k'))).status).toBe(400);
    expect((await team.shorten({ long_url, custom_alias: 'other' }, key('k'))).status).toBe(201);
    await keywell.sql(`UPDATE links.receipts SET created_at = created_at - interval '25 hours'`);
    expect((await team.shorten({ long_url }, key('k'))).status).toBe(201);
  });

  it("with reuse_existing return the account's live link, also under concurrency", async () => {
    const body = { long_url: `${long_url}reused`, reuse_existing: true };
    const links = await times(30, () => team.link(body));
    expect(Object.values(tally(links.map(({ short_code }) => short_code)))).toEqual([30]);
    expect((await team.link(body)).short_code).toBe(links[0].short_code);
    expect((await admin.link(body)).short_code).not.toBe(links[0].short_code);
    await team.patch(path(links[0]), { disabled: true });
    expect((await team.link(body)).short_code).not.toBe(links[0].short_code);
  });

  it('of a batch get the same result for each link, in order', async () => {
    const account = await keywell.account({ max_links: 3 });
    const twin = { long_url, custom_alias: 'twin' };
    const links = [
      { long_url },
      { long_url: 'hello' },
      twin,
      twin,
      5,
      { long_url, custom_alias: 'api' },
      { url: long_url },
      { long_url },
    ];
    const { body } = await batch(account, links, key('batch'));
    expect(body.results.map(({ link, error }) => error?.code ?? link.short_code.length)).toEqual([
      7,
      'url_invalid',
      4,
      'alias_taken',
      'invalid_request',
      'alias_reserved',
      7,
      'quota_exceeded',
    ]);
    expect((await batch(account, links, key('batch'))).body).toEqual(body);
    expect((await batch(account, Array(10_001).fill(twin))).body.detail).toContain('10000');
  });
});

describe('lists', () => {
  let owner;
  const codes = async (query) =>
    must(200, await owner.get(`/api/links?${new URLSearchParams(query)}`)).links.map(
      ({ short_code }) => short_code,
    );

  beforeAll(async () => {
    owner = await keywell.account();
    await owner.link({ custom_alias: 'Deal', title: '50% off a_b Ünïcode', tags: ['x', 'y'] });
    await owner.link({
      custom_alias: 'deal',
      title: '500 off axb',
      tags: ['x'],
      long_url: `${long_url}Needle`,
    });
    await owner.link({ custom_alias: 'later', starts_at: inSeconds(1_000) });
    for (const custom_alias of ['off', 'gone']) await owner.link({ custom_alias, tags: ['y'] });
    await owner.patch('/api/links/off', { disabled: true, tags: ['z'], title: 'Renamed' });
    await owner.delete('/api/links/gone');
  });

  const searches = [
    [{ search: '50%' }, ['Deal']],
    [{ search: 'a_b' }, ['Deal']],
    [{ search: 'Deal' }, ['Deal']],
    [{ search: 'üNÏ' }, ['Deal']],
    [{ search: 'eEDL' }, ['deal']],
    [{ search: 'renamed' }, ['off']],
    [{ search: ' off', tag: 'y' }, ['Deal']],
    [{ search: 'gone' }, []],
    [{ search: '\\' }, []],
  ];

  it.each([
    [{}, ['off', 'later', 'deal', 'Deal']],
    [{ tag: 'y' }, ['Deal']],
    [{ tag: 'z' }, ['off']],
    [{ state: 'active' }, ['deal', 'Deal']],
    [{ state: 'scheduled' }, ['later']],
    [{ state: 'disabled' }, ['off']],
    [{ state: 'deleted' }, ['gone']],
    [{ to: '2020-01-01' }, []],
    [{ from: '2020-01-01', tag: 'x' }, ['deal', 'Deal']],
    ...searches,
  ])('filter by %j', async (query, expected) => {
    expect(await codes(query)).toEqual(expected);
  });

  it('page through every link once, and search old links before and after they are indexed', async () => {
    must(200, await batch(owner, Array(5_100).fill({ long_url, tags: ['bulk'] })));
    await owner.patch('/api/links/later', { title: 'Still in the backlog' });
    expect(await codes({ search: 'BACKLOG' })).toEqual(['later']);

    for (const [filter, count] of [
      ['', 5_104],
      ['&tag=bulk', 5_100],
      ['&search=example', 5_104],
    ]) {
      const seen = [];
      for (let cursor = ''; cursor !== null;) {
        const page = must(200, await owner.get(`/api/links?limit=1000&cursor=${cursor}${filter}`));
        seen.push(...page.links.map(({ short_code }) => short_code));
        cursor = page.next_cursor;
      }
      expect([seen.length, new Set(seen).size]).toEqual([count, count]);
    }
    await eventually(async () => (await keywell.metric('keywell_search_backlog_links')) === 0, 30_000);
    for (const [query, expected] of searches) expect([query, await codes(query)]).toEqual([query, expected]);
    expect((await owner.get('/api/links?cursor=nonsense')).body.code).toBe('cursor_invalid');
  });
});
