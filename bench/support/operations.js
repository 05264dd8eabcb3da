// Every REST route, RPC, client command and console view, each as a name and a call that must succeed. A call
// gets a name that is new for each round, and the index of a seeded link.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { services } from '../../test/support/grpc.js';
import { eventually, scratchDir } from '../../test/support/processes.js';
import { check } from './measure.js';
import { urlOf } from './product.js';
import { codeOf } from './seed.js';

const rows = (name) => Array.from({ length: 100 }, (_, i) => `${name}-${i},${urlOf(i)}\n`).join('');
const hosts = (name) => Array.from({ length: 1_000 }, (_, i) => `0.0.0.0 ${name}${i}.example\n`).join('');

/** `state` carries the ids that one call made to the next. */
const ROUTES = ({ name, code, state }) => [
  ['POST /api/shorten', { long_url: urlOf(1) }],
  ['POST /shorten', { long_url: urlOf(2), custom_alias: name }],
  ['POST /api/shorten/batch', { links: Array.from({ length: 1_000 }, (_, i) => ({ long_url: urlOf(i) })) }],
  [`GET /api/aliases/${name}-free`],
  [`GET /${code}`],
  ['GET /api/links'],
  [`GET /api/links?search=${code}`],
  ['GET /api/links?tag=tag-10'],
  ['GET /api/links?state=expired'],
  [`GET /api/links/${code}`],
  [`PATCH /api/links/${code}`, { title: name }],
  [`GET /api/links/${code}/history`],
  [`GET /api/links/${code}/qr?format=png`],
  [`GET /api/links/${code}/stats`],
  [`DELETE /api/links/${name}`],
  ['GET /api/stats'],
  ['POST /api/import', `short_code,long_url\n${rows(name)}`],
  [`GET /api/export?search=${name}-`],
  ['GET /api/me'],
  ['POST /api/admin/accounts', { name }],
  ['GET /api/admin/accounts'],
  ['GET /api/admin/accounts/2'],
  ['PATCH /api/admin/accounts/2', { max_links: 5 }],
  ['GET /api/keys'],
  ['POST /api/keys', { name, account_id: 2 }],
  [`DELETE /api/keys/${state.id}`],
  ['POST /api/session', { token: state.token }],
  ['DELETE /api/session'],
  ['POST /api/admin/domains', { host: `${name}.test` }],
  [`PATCH /api/admin/domains/${name}.test`, { root_url: urlOf(3) }],
  ['GET /api/domains'],
  ['POST /api/admin/blocked-hosts', { hosts: [`${name}.example`] }],
  ['GET /api/admin/blocked-hosts'],
  [`DELETE /api/admin/blocked-hosts/${name}.example`],
  [`PUT /api/admin/blocklist-feeds/${name}`, hosts(name)],
  [`DELETE /api/admin/blocklist-feeds/${name}`],
  ['POST /api/admin/pools', { name, length: 8, low_mark: 0, high_mark: 0 }],
  ['GET /api/admin/pools'],
  [`GET /api/admin/pools/${name}`],
  [`PATCH /api/admin/pools/${name}`, { restore_skip: 1_000 }],
  [`POST /api/admin/pools/${name}/refill`, { count: 100_000 }],
  [`POST /api/admin/pools/${name}/skip`, { count: 1_000 }],
  ['GET /api/admin/pools/default/keys/Abc1234'],
  ['POST /api/admin/reserved-words', { words: [name] }],
  ['GET /api/admin/reserved-words'],
  [`DELETE /api/admin/reserved-words/${name}`],
  ['POST /api/admin/clients', { name, pools: [name] }],
  ['GET /api/admin/clients'],
  [`PATCH /api/admin/clients/${name}`, { may_claim: true }],
  [`POST /api/admin/clients/${name}/token`],
  [`DELETE /api/admin/clients/${name}/token`],
  ['GET /healthz'],
  ['GET /readyz'],
];

/** It reads every link, and shows its progress meanwhile. */
const UNTIMED = ['POST /api/admin/retention'];

const RPCS = ({ name }) => ({
  LeaseKeys: { count: 1_000 },
  ClaimKeys: { keys: [name], holder: name },
  CreatePool: { name, length: 8, low_mark: 0, high_mark: 0 },
  GetPool: {},
  ListPools: {},
  UpdatePool: { pool: name, restore_skip: 1_000 },
  RefillPool: { pool: name, count: 100_000 },
  SkipAhead: { pool: name, count: 1_000 },
  InspectKey: { key: 'Abc1234' },
  AddReservedWords: { words: [name] },
  ListReservedWords: {},
  RemoveReservedWords: { words: [name] },
  CreateClient: { name, pools: [name] },
  ListClients: {},
  UpdateClient: { name, may_claim: true },
  RotateClientToken: { name },
  RevokeClient: { name },
});

const COMMANDS = ({ name, code, file, state }) =>
  `
  keys lease 5; keys claim ${name}-key --holder me; keys inspect Abc1234
  pools status; pools create ${name} --length 8 --low-mark 0 --high-mark 0; pools update --pool ${name} --restore-skip 1000
  pools refill 100000 --pool ${name}; pools skip 1000 --pool ${name}
  words add ${name}; words list; words remove ${name}
  clients create ${name} --pool ${name}; clients update ${name} --may-claim; clients list; clients rotate ${name}; clients revoke ${name}
  shorten example.com --alias ${name}-link; stats ${code}; import ${file}.csv; export --search ${name}-
  links list; links get ${code}; links edit ${code} --title ${name}; links disable ${code}; links enable ${code}
  links history ${code}; links qr ${code} --out ${file}.svg; links delete ${name}-link
  accounts create ${name}; accounts list; accounts get; accounts update 2 --max-links 6; accounts suspend 2; accounts resume 2
  api-keys list; api-keys create ${name} --account-id 2; api-keys revoke ${state.id}
  domains add ${name}.test; domains update ${name}.test --root-url example.com; domains list
  blocklist add ${name}.example; blocklist list; blocklist remove ${name}.example
  blocklist load ${name} ${file}.hosts; blocklist unload ${name}`
    .trim()
    .split(/\s*[;\n]\s*/);

const VIEWS = ({ code }) => [
  ...[
    '',
    'statistics',
    'transfer',
    'api-keys',
    'pools',
    'inspect',
    'reserved-words',
    'clients',
    'accounts',
    'accounts/2',
  ],
  ...['domains', 'blocked-hosts', `links/${code}`, `links/${code}/history`],
];

/** Yields `[name, call]`. `page` is a browser's, signed in. */
export function* operations(api, page, unique, link) {
  const [code, file, state] = [codeOf(link), join(scratchDir(), 'input'), { token: api.adminToken }];
  const label = (text) =>
    text
      .replaceAll(file, 'FILE')
      .replaceAll(code, 'CODE')
      .replace(/[rgc]-\w{12}/g, 'NAME')
      .replace(/(keys\/|revoke )\d+/, '$1ID');
  const given = (kind) => ({ name: `${kind}-${unique}`, code, file, state });

  for (let i = 0, route; (route = ROUTES(given('r'))[i]); i++) {
    const [request, content] = route;
    yield [
      label(request),
      async () => {
        const { status, body } = await api.admin.call(...request.split(' '), content);
        check(status < 400, `${request} gave ${JSON.stringify(body)}`);
        state.id = body.id;
      },
    ];
  }
  for (const [rpc, request] of Object.entries(RPCS(given('g'))))
    yield [`rpc ${rpc}`, () => (api.keyService ?? api).kgs[rpc](request)];

  writeFileSync(`${file}.csv`, `short_code,long_url\n${rows(`c-${unique}`)}`);
  writeFileSync(`${file}.hosts`, hosts(unique));
  for (let i = 0, command; (command = COMMANDS(given('c'))[i]); i++) {
    const isKey = command.startsWith('api-keys create');
    yield [
      `keywell ${label(command).split(' --')[0]}`,
      async () => {
        const { code: exit, stdout, stderr } = await api.cli(isKey ? `${command} --json` : command);
        check(exit === 0, `${command} gave ${stderr}`);
        if (isKey) state.id = JSON.parse(stdout).id;
      },
    ];
  }
  for (const view of VIEWS({ code })) {
    yield [
      `console /${label(view)}`,
      async () => {
        await page.goto(`http://127.0.0.1:${api.env.PORT}/admin/${view}`);
        // Playwright's own wait looks only every half second after the first few tries.
        const isShown = `!!document.querySelector('.shell:has(h1):not(:has(.skeleton))')`;
        await eventually(() => page.evaluate(isShown), 30_000, 10);
      },
    ];
  }
}

/** Fails when a route or an RPC has no operation here. */
export async function checkCoverage(api) {
  const example = { name: 'name', code: 'code', state: { id: 1 } };
  const requests = [...ROUTES(example).map(([request]) => request.split('?')[0]), ...UNTIMED];
  for (const [path, methods] of Object.entries((await api.visit('/api/docs/openapi.json')).body.paths)) {
    for (const method of Object.keys(methods)) {
      const pattern = new RegExp(`^${method} ${path.replace(/\{\w+\}/g, '[^/]+')}$`, 'i');
      check(
        requests.some((request) => pattern.test(request)),
        `${method} ${path} is not timed`,
      );
    }
  }
  for (const rpc of Object.keys({ ...services.KeyService.service, ...services.PoolAdminService.service }))
    check(rpc in RPCS(example), `${rpc} is not timed`);
}
