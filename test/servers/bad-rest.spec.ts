import fc from 'fast-check';
import { errorsIn, faultFinder, mostly, textLike } from '../support/bad-input.js';
import { must, startProduct } from '../support/keywell.js';
import { encode, headerLike, OpenApi } from '../support/openapi.js';
import { eventually } from '../support/processes.js';

const URLS = ['https://example.com/a?b=c#d', 'bücher.example/é', 'http://[::1]:8/'];
const FLAGS = ['true', 'false'];
const IMPORTS = [
  'url,code,title,tags,clicks,created_at,expires_at\nhttps://example.com/,c,t,"a,b",12,03/14/2020,2031-01-01\n',
  'url\tclicks\tcreated_at\tredirect_status\nexample.com\t9007199254740991\t253402300799\t301\n',
  '[{"url": "https://example.com/", "code": "j", "tags": ["a"], "meta": {"a": "b"}, "clicks": 1}]',
  '{"url": "example.com", "title": "\\u0000", "tags": ["\\ud800"]}\n{"url": "example.com", "clicks": 1e999}\n',
  `[{"url": "example.com", "meta": ${'['.repeat(20_000)}${']'.repeat(20_000)}}]`,
];

let keywell, api, team;
beforeAll(async () => {
  keywell = await startProduct({ FAILED_SIGN_INS_PER_MINUTE: '0', TRUSTED_PROXIES: '127.0.0.1' });
  api = new OpenApi((await keywell.visit('/api/docs/openapi.json')).body);
  team = await keywell.account();
  await keywell.kgs.CreatePool({ name: 'spare', length: 7, low_mark: 0, high_mark: 0 });
  await keywell.admin.post('/api/admin/domains', { host: 'go.example.com' });
});

/** Things for one route to find, new each time because the route before may have removed them. */
async function meaningful({ path, method }, name) {
  const add = async (route, body) => (await keywell.admin.post(route, body)).body;
  const known = {
    ...Object.fromEntries(
      ['long_url', 'url', 'expired_url', 'root_url', 'not_found_url'].map((field) => [field, URLS]),
    ),
    ...Object.fromEntries(['archived', 'bots', 'dry_run', 'echo'].map((field) => [field, FLAGS])),
    fallback_url: ['https://old.example.com'],
    code: [name],
    custom_alias: [`${name}-a`, `${name}-é`],
    domain: ['go.example.com', `localhost:${keywell.env.PORT}`],
    host: [`${name}.example.org`],
    hosts: [`${name}.example.org`, '192.0.2.1'],
    name: [name],
    word: [name],
    pool: ['spare'],
    pools: ['spare'],
    alphabet: ['base58', 'digits', '!%_\\abcd'],
    length: [8, 14],
    count: [1, 2_000],
    low_mark: [0, 1_000],
    high_mark: [1_000],
    key: ['abcdefg'],
    id: [team.id],
    account_id: [team.id],
    token: [team.api_key],
    timezone: ['Asia/Kolkata', 'Pacific/Kiritimati', 'Africa/Monrovia'],
    encoding: ['utf-8', 'utf-16le', 'windows-1252'],
    map: ['title=code', 'tags='],
    search: ['example', 'a'],
    cursor: ['2', (await keywell.admin.get('/api/links?limit=1')).body.next_cursor ?? '1'],
    file: path.includes('import') ? IMPORTS : ['# hosts\n0.0.0.0 bad.example\nworse.example\n'],
  };
  if (path.includes('{code}')) await team.link({ custom_alias: name, redirect_status: 308 });
  if (path.includes('keys/{id}')) known.id = [(await add('/api/keys', { name })).id];
  if (path.includes('accounts/{id}')) known.id = [(await keywell.account()).id];
  if (path.includes('domains/{host}')) await add('/api/admin/domains', { host: known.host[0] });
  if (path.includes('hosts/{host}')) await add('/api/admin/blocked-hosts', { hosts: known.host });
  if (path.includes('clients/{name}')) await add('/api/admin/clients', { name });
  if (path.includes('feeds/{name}') && method === 'DELETE')
    await keywell.admin.call('PUT', path.replace('{name}', name), known.file[0]);
  return known;
}

it('answers every route as its document says, whatever it is sent', async () => {
  expect(api.operations.length).toBeGreaterThan(40);
  const { check, faults } = faultFinder();
  for (const [i, operation] of api.operations.entries()) {
    const { method, path } = operation;
    const requests = api.requests(operation, await meaningful(operation, `name${i}`));
    const callers = operation['x-access'] === 'admin' ? [keywell.admin] : [keywell.admin, team];
    await check(
      `${method} ${path}`,
      fc.tuple(fc.nat(callers.length - 1), requests),
      async ([caller, { target, body, headers }]) => {
        const reply = await callers[caller].call(method, target, body, headers);
        api.check(operation, reply);
        return reply.status < 400;
      },
    );
  }
  expect({ faults, errors: errorsIn(keywell.log) }).toEqual({ faults: [], errors: [] });
}, 600_000);

it('survives any method, path and headers, and goes on counting clicks', async () => {
  await team.link({ custom_alias: 'visited', forward_query: true });
  const headers = {
    host: ['go.example.com', 'localhost', '[::1]:80'],
    accept: ['text/html', 'application/x-ndjson'],
    authorization: [`Bearer ${team.api_key}`],
    cookie: ['keywell_session=a.b'],
    origin: ['https://example.com'],
    referer: ['https://example.com/page', 'android-app://com.example'],
    range: ['bytes=0-1', 'bytes=99999999-'],
    'content-type': ['application/json', 'text/csv; charset=utf-8'],
    'if-match': ['"a"'],
    'user-agent': ['Mozilla/5.0 (X11; Linux x86_64; rv:120.0) Gecko/20100101 Firefox/120.0'],
    'x-forwarded-for': ['192.0.2.1', '2001:db8::1', '::ffff:192.0.2.1, 127.0.0.1'],
  };
  const requestsFor = (path) =>
    fc.record({
      method: mostly(
        fc.constant('GET'),
        fc.constantFrom('HEAD', 'POST', 'PUT', 'DELETE', 'OPTIONS', 'TRACE'),
        3,
      ),
      target: textLike([path.slice(1)]).map(
        (text) => `/${encode(text).replaceAll(/%(25|2F|3F|3D)/g, decodeURIComponent)}`,
      ),
      headers: fc.record(
        Object.fromEntries(Object.entries(headers).map(([name, texts]) => [name, headerLike(texts)])),
        { requiredKeys: [] },
      ),
    });
  const { check, faults } = faultFinder();
  for (const path of ['/', '/visited?a=b', '/api/me', '/api/docs/swagger-ui.css', '/admin/links']) {
    await check(path, requestsFor(path), async ({ method, target, headers }) => {
      const { status, bytes } = await keywell.as(null).call(method, target, undefined, headers);
      if (status >= 500) throw new Error(`${status} ${bytes}`);
      // The console's files are there only after its own build.
      return status < 400 || path.startsWith('/admin');
    });
  }
  expect({ faults, errors: errorsIn(keywell.log) }).toEqual({ faults: [], errors: [] });

  await team.link({ custom_alias: 'afterwards' });
  await keywell.visit('afterwards');
  await eventually(async () => must(200, await team.get('/api/links/afterwards/stats')).bot_clicks === 1);
});

it.each([
  ['a file', 'url\nexample.com\n', 'text/csv'],
  ['broken JSON', '{', 'application/json'],
  ['a large body', `"${'x'.repeat(100_000)}"`, 'application/json'],
])('says that a route is unknown, rather than blame %s that was sent to it', async (_, body, type) => {
  const reply = await team.post('/api/imports', body, { 'content-type': type });
  expect(reply.body).toMatchObject({ status: 404, code: 'route_not_found' });
});
