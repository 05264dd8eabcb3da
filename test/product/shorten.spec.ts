import { keyNumbered, poolSecrets } from '../support/key-oracle.js';
import { startProduct, tally, times } from '../support/keywell.js';
import { eventually } from '../support/processes.js';

let keywell, admin;
beforeAll(async () => {
  keywell = await startProduct({ BASE_URL: 'https://sho.example' });
  admin = keywell.admin;
});

const long_url = 'https://example.com/';

describe('shortening', () => {
  it.each([
    ['/api/shorten', 'long_url'],
    ['/shorten', 'url'],
  ])('answers POST %s {%s} with a link that redirects', async (path, field) => {
    const { status, body } = await admin.post(path, { [field]: long_url }, { host: 'elsewhere.example' });
    expect(status).toBe(201);
    expect(body).toMatchObject({
      short_url: `https://sho.example/${body.short_code}`,
      long_url,
      expires_at: null,
    });
    expect(body.short_code).toMatch(/^[0-9a-zA-Z]{7}$/);
    for (const method of ['GET', 'HEAD']) {
      const visit = await keywell.visit(body.short_code, {}, method);
      expect(visit).toMatchObject({
        status: 302,
        headers: { location: long_url, 'cache-control': 'no-store' },
      });
    }
  });

  it('gives concurrent requests each their own link, and lets a bad one fail alone', async () => {
    const replies = await times(200, (i) =>
      admin.shorten({ long_url: `${long_url}${i}`, title: i === 7 ? '\0' : null }),
    );
    expect(tally(replies.map(({ status }) => status))).toEqual({ 201: 199, 400: 1 });
    const targets = await times(200, (i) =>
      i === 7 ? `${long_url}7` : keywell.follow(replies[i].body.short_code),
    );
    expect(targets).toEqual(replies.map((_reply, i) => `${long_url}${i}`));
  });

  it('answers 410 from the moment a cached link expires, and refuses a past date', async () => {
    const expiry = Date.now() + 1_500;
    const { short_code } = await admin.link({ expires_at: new Date(expiry).toISOString() });
    expect(await keywell.follow(short_code)).toBe(long_url);
    await eventually(() => Date.now() >= expiry);
    expect(await keywell.follow(short_code)).toBe(410);
    const past = await admin.shorten({ long_url, expires_at: '2020-01-01T00:00:00Z' });
    expect(past).toMatchObject({ status: 400, body: { code: 'expiry_invalid' } });
  });

  it('redirects at once to a code that was unknown a moment ago', async () => {
    expect(await keywell.follow('fresh')).toBe(404);
    await admin.link({ custom_alias: 'fresh' });
    expect(await keywell.follow('fresh')).toBe(long_url);
  });

  it('tells browsers and programs that a code is unknown, each in their own form', async () => {
    const page = await keywell.visit('<b>', { accept: 'text/html' });
    expect(page).toMatchObject({ status: 404, body: expect.stringContaining('<h1>Link not found') });
    expect(page.body).not.toContain('<b>');
    expect(await keywell.visit('nothing')).toMatchObject({
      status: 404,
      body: { status: 404, code: 'link_not_found' },
    });
  });
});

describe('destinations', () => {
  const longest = long_url + 'a'.repeat(2_048 - long_url.length);

  it.each(
    [
      ['https://example.com/a%2Fb?q=a%20b+c&sig=x%3D%3D'],
      ['https://example.com/?a.b=1&a.b=2&flag&x[]=1'],
      ['https://example.com/#/route?x=1'],
      ['https://example.com/p#:~:text=one%20two'],
      ['https://example.com/100%'],
      ['https://example.com/wiki/A_(b)'],
      ['https://example.com/?q=\\"{}', 'https://example.com/?q=\\%22{}'],
      ['https://bücher.example/straße?q=ü', 'https://xn--bcher-kva.example/stra%C3%9Fe?q=%C3%BC'],
      ['  HTTPS://Example.com/Path \n', 'https://example.com/Path'],
      ['example.com/page', 'https://example.com/page'],
      ['www.example.com', 'https://www.example.com/'],
      ['example.com:8080/x', 'https://example.com:8080/x'],
      ['https://sho.example:8443/'],
      [longest],
    ].map(([given, stored = given]) => ({ name: given.slice(0, 60), given, stored })),
  )('keeps $name', async ({ given, stored }) => {
    const link = await admin.link({ long_url: given });
    expect([link.long_url, await keywell.follow(link.short_code)]).toEqual([stored, stored]);
  });

  it.each([
    ['hello', /not a web address/],
    ['/docs/page.html', /not a web address/],
    ['', /empty/],
    ['javascript:alert(1)', /not "javascript:"/],
    ['data:text/html,x', /not "data:"/],
    ['ftp://example.com/', /not "ftp:"/],
    ['mailto:a@example.com', /not "mailto:"/],
    ['https://user:secret@example.com/', /credentials/],
    ['https://sho.example/abc', /own short domains/],
    ['http://SHO.example.:80/abc', /own short domains/],
    ['https://sho.example:443', /own short domains/],
  ])('refuses %j and names the cause', async (url, cause) => {
    expect(await admin.shorten({ long_url: url })).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(cause) },
    });
  });

  it('refuses more than 2,048 characters once encoded, and states the limit', async () => {
    for (const url of [`${longest}a`, long_url + 'ü'.repeat(400)]) {
      expect(await admin.shorten({ long_url: url })).toMatchObject({
        status: 400,
        body: { detail: expect.stringContaining('2048') },
      });
    }
  });
});

describe('aliases', () => {
  const claim = (custom_alias) => admin.shorten({ long_url, custom_alias });

  it('tells letter cases apart', async () => {
    for (const alias of ['Sale', 'sale'])
      await admin.link({ custom_alias: alias, long_url: long_url + alias });
    expect(await times(3, (i) => keywell.follow(['Sale', 'sale', 'SALE'][i]))).toEqual([
      `${long_url}Sale`,
      `${long_url}sale`,
      404,
    ]);
  });

  it.each(['API', 'Admin', 'login', 'settings', 'Shit', 'big-fucking-deal'])(
    'refuses the reserved word %s',
    async (alias) => {
      expect(await claim(alias)).toMatchObject({ status: 400, body: { code: 'alias_reserved' } });
    },
  );

  it('reserves every top-level route', async () => {
    const { paths } = (await admin.get('/api/docs/openapi.json')).body;
    const routes = new Set(Object.keys(paths).map((path) => path.split('/')[1]));
    routes.delete('{code}');
    expect([...routes]).toEqual(expect.arrayContaining(['api', 'healthz']));
    expect((await keywell.kgs.ListReservedWords()).built_in).toEqual(expect.arrayContaining([...routes]));
  });

  it.each([
    'scunthorpe',
    'class-2027',
    'analytics',
    'cocker-spaniel',
    'kung-fu',
    '夏セール',
    'v1.2',
    'x'.repeat(64),
  ])('accepts %s', async (alias) => {
    const { short_url } = await admin.link({ custom_alias: alias });
    expect(await keywell.follow(new URL(short_url).pathname)).toBe(long_url);
  });

  it.each([
    ['.', '"."'],
    ['..', '"."'],
    ['end.', '"."'],
    ['a?b', '"?"'],
    ['a#b', '"#"'],
    ['a b', '" "'],
    ['a/b', '"/"'],
    ['a%2Fb', '"%"'],
    ['a\0b', 'U+0000'],
    ['a\ud800', 'U+D800'],
    ['sale\u3164', 'U+3164'],
    ['x'.repeat(65), '64'],
  ])('refuses %j and names %s', async (alias, cause) => {
    expect(await claim(alias)).toMatchObject({
      status: 400,
      body: { code: 'alias_invalid', detail: expect.stringContaining(cause) },
    });
  });

  it('takes composed and decomposed letters for one alias', async () => {
    expect((await claim('cafe\u0301')).body.short_code).toBe('caf\u00e9');
    expect((await claim('caf\u00e9')).status).toBe(409);
    expect([await keywell.follow('/caf%C3%A9'), await keywell.follow('/cafe%CC%81')]).toEqual([
      long_url,
      long_url,
    ]);
  });

  it('forgives the punctuation of a link pasted from prose', async () => {
    await admin.link({ custom_alias: 'prose' });
    for (const path of ['/prose/', '/prose.', '/prose)', '/prose,', '/prose).'])
      expect(await keywell.follow(path)).toBe(long_url);
  });

  it.each(['/%', '/%00', '/%E0%A4%A', '/a/b', '/%ED%A0%80'])(
    'answers a visit to %s with 400 or 404',
    async (path) => {
      expect([400, 404]).toContain(await keywell.follow(path));
      expect([400, 404]).toContain(await keywell.follow(path + 'a'.repeat(5_000)));
    },
  );

  it('gives an alias to one of 50 requests at once', async () => {
    expect(tally((await times(50, () => claim('contested'))).map(({ status }) => status))).toEqual({
      201: 1,
      409: 49,
    });
  });

  it.each([null, ''])('generates a code when the alias is %j', async (alias) => {
    expect((await claim(alias)).body.short_code).toHaveLength(7);
  });

  it('refuses an alias that the KGS has leased', async () => {
    const { keys } = await keywell.kgs.LeaseKeys({ count: 1 });
    expect(await claim(keys[0])).toMatchObject({ status: 409, body: { code: 'alias_taken' } });
  });

  it('leaves an alias free when the rest of the request is refused', async () => {
    const full = await keywell.account({ max_links: 0 });
    expect((await full.shorten({ long_url: 'hello', custom_alias: 'still-free' })).status).toBe(400);
    expect((await full.shorten({ long_url, custom_alias: 'still-free' })).status).toBe(403);
    expect((await claim('still-free')).status).toBe(201);
  });
});

describe('bad requests', () => {
  it.each([
    ['malformed JSON', '{"long_url":', 400, /not valid JSON/],
    [
      'bytes that are not UTF-8',
      Buffer.from('{"long_url":"https://example.com/\xe9"}', 'latin1'),
      400,
      /utf-8/,
    ],
    ['no body', '', 400, /expected object/],
    ['no URL', {}, 400, /long_url/],
    ['a wrong type', { long_url: 5 }, 400, /long_url.*string/],
    ['an unknown field', { long_url, alias: 'x' }, 400, /"alias"/],
    ['two URLs', { long_url, url: 'https://example.org/' }, 400, /only one/],
    ['a time without a zone', { long_url, expires_at: '2099-01-01T10:00' }, 400, /expires_at.*zone/],
    ['an oversized body', { long_url: 'a'.repeat(70_000) }, 413, /65536 bytes/],
  ])('refuses %s', async (_name, body, status, cause) => {
    const reply = await admin.shorten(body);
    expect(reply).toMatchObject({ status, body: { status, detail: expect.stringMatching(cause) } });
    expect(reply.headers['content-type']).toMatch(/^application\/problem\+json/);
  });

  it('says which content type to send', async () => {
    const reply = await admin.shorten('{}', { 'content-type': 'application/x-www-form-urlencoded' });
    expect(reply).toMatchObject({
      status: 415,
      body: { detail: expect.stringContaining('application/json') },
    });
  });

  it("asks for a token before it reads the body, and doesn't take the KGS's", async () => {
    for (const token of [null, 'wrong', keywell.token('kgs-token')]) {
      expect(await keywell.as(token).shorten('{')).toMatchObject({
        status: 401,
        headers: { 'www-authenticate': 'Bearer' },
      });
    }
  });
});

it('takes the next key when a generated code exists already', async () => {
  const { pool } = await keywell.kgs.CreatePool({ name: 'clashing', alphabet: 'digits', length: 9 });
  const secrets = await poolSecrets(keywell, pool.name);
  // These aliases are claimed in the default pool, so the new one knows nothing of them.
  const codes = Array.from({ length: 990 }, (_, number) => keyNumbered(secrets, number + 10));
  await admin.post('/api/shorten/batch', {
    links: codes.map((custom_alias) => ({ long_url, custom_alias })),
  });
  await keywell.restart({ KEY_POOL: pool.name });

  const links = await times(20, () => admin.link({ long_url: 'https://example.org/' }));
  expect(new Set([...codes, ...links.map(({ short_code }) => short_code)]).size).toBe(1_010);
  expect(links[0].short_code).toMatch(/^\d{9}$/);
  expect(await keywell.follow(codes.at(-1))).toBe(long_url);
});
