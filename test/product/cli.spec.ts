import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProduct } from '../support/keywell.js';
import { freePort, scratchDir } from '../support/processes.js';

let keywell;
beforeAll(async () => {
  keywell = await startProduct();
});

async function json(command, settings) {
  const { code, stdout, stderr } = await keywell.cli(`${command} --json`, settings);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

const failure = (cause) => ({ code: 1, stdout: '', stderr: expect.stringMatching(cause) });

it('shortens a URL, and fails with the cause', async () => {
  const { stdout } = await keywell.cli('shorten example.com/a --alias from-cli');
  expect(stdout).toBe(`http://localhost:${keywell.env.PORT}/from-cli\n`);
  expect(await keywell.cli('shorten example.com/a --alias from-cli')).toEqual(
    failure(/^keywell: "from-cli" is taken/),
  );
  expect(await keywell.cli('shorten hello --json')).toEqual(failure(/^\{"error":\{"code":"url_invalid"/));
  expect(await keywell.cli('shorten --json')).toEqual(failure(/^\{"error":\{"code":"usage".*url.*\}\n$/));
});

it('leases keys to the output or to a new file', async () => {
  expect((await keywell.cli('keys lease 5')).stdout).toMatch(/^(\w{7}\n){5}$/);
  expect(new Set((await json('keys lease 100,001')).keys).size).toBe(100_001);

  const file = join(scratchDir(), 'keys.txt');
  expect(await keywell.cli(`keys lease 5 --pool nope --out ${file}`)).toMatchObject({ code: 1 });
  expect(existsSync(file)).toBe(false);
  expect((await keywell.cli(`keys lease 250000 --out ${file}`)).stderr).toContain('100%');
  expect(await keywell.cli(`keys lease 1 --out ${file}`)).toEqual(failure(/exists/));
  expect(new Set(readFileSync(file, 'utf8').trim().split('\n')).size).toBe(250_000);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

it('runs a pool: creation, a refill with progress, a client, claims, and its status', async () => {
  expect(await json('pools create coupons --alphabet digits --length 6 --high-mark 0')).toMatchObject({
    capacity: 1e6,
  });
  expect(await keywell.cli('pools refill 200000 --pool coupons')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('200,000 unused'),
    stderr: expect.stringMatching(/█+ 100%/),
  });
  expect(await keywell.cli('pools refill 900000 --pool coupons')).toEqual(
    failure(/^keywell: .*800000 keys left/),
  );

  const { token } = await json('clients create shop --pool coupons --may-claim');
  const asShop = { KGS_TOKEN: token };
  const { keys } = await json('keys lease 1 --pool coupons', asShop);
  expect((await keywell.cli(`keys inspect ${keys[0]} --pool coupons`)).stdout).toMatch(
    /state +leased\nclient +shop/,
  );
  expect(await json('words add winter')).toEqual({ added: 1 });
  expect(await keywell.cli('keys claim spring winter --holder h --pool coupons', asShop)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/spring +granted\nwinter +reserved/),
  });
  expect(await json('clients revoke shop')).toMatchObject({ revoked: true, may_claim: true });

  await json('pools skip 950000 --pool coupons');
  expect((await keywell.cli('pools status')).stdout).toMatch(
    /coupons +nearly exhausted[^]*default +active[^]*keywell pools create/,
  );
});

it('runs accounts, API keys, domains and links', async () => {
  const { id } = await json('accounts create marketing --max-links 5');
  expect(await json(`accounts update ${id} --max-links none`)).toMatchObject({
    max_links: null,
    requests_per_minute: 100,
  });
  const key = await json(`api-keys create ci --account-id ${id}`);
  const asTeam = { KEYWELL_TOKEN: key.api_key };
  await json('domains add go.example --root-url example.com');

  const link = 'promo --domain go.example';
  await json(
    'shorten example.com --alias promo --domain go.example --title Spring --tag a --tag b --meta k=v',
    asTeam,
  );
  const edit = await keywell.cli(
    [...`links edit ${link} --json --long-url example.org --title`.split(' '), ''],
    asTeam,
  );
  expect(JSON.parse(edit.stdout)).toMatchObject({
    long_url: 'https://example.org/',
    title: null,
    tags: ['a', 'b'],
    meta: { k: 'v' },
  });
  expect(await json(`links disable ${link}`, asTeam)).toMatchObject({ state: 'disabled' });
  expect((await keywell.cli('links list --tag a', asTeam)).stdout).toMatch(
    /https:\/\/go.example\/promo +disabled/,
  );
  expect((await json(`links history ${link}`, asTeam)).changes).toHaveLength(3);

  await json(`api-keys revoke ${key.id}`);
  expect(await keywell.cli(`links delete ${link}`, asTeam)).toEqual(failure(/revoked/));
});

it('loads a blocklist feed', async () => {
  const file = join(scratchDir(), 'hosts');
  writeFileSync(file, '0.0.0.0 bad.example\n');
  expect(await json(`blocklist load ads ${file}`)).toMatchObject({ added: 1 });
  expect((await keywell.cli('blocklist list')).stdout).toMatch(/bad.example +no +ads/);
});

it('explains a bad argument, a missing token and a server that is away', async () => {
  const port = await freePort();
  expect(await keywell.cli('keys lease many')).toEqual(failure(/whole number/));
  expect(await keywell.cli('pools status', { DATA_DIR: scratchDir() })).toEqual(failure(/ADMIN_TOKEN/));
  expect(await keywell.cli('keys lease 1', { KGS_PORT: port })).toEqual(
    failure(`KGS at 127.0.0.1:${port} is not available`),
  );
  expect(await keywell.cli('shorten example.com', { PORT: port })).toEqual(
    failure(/API at .* is not available/),
  );
  expect(await keywell.cli('pools refill --help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--json'),
  });
});
