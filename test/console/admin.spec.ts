import { startProduct } from '../support/keywell.js';
import { expectAccessible, HOSTILE, signIn } from './browser.js';

let keywell;
beforeAll(async () => {
  keywell = await startProduct();
});

const open = (path, options) => signIn(keywell, keywell.adminToken, path, options);

it('creates and refills a pool, and inspects its keys', async () => {
  const user = await open('/pools');
  await user.press('New pool');
  await user.submit('Create pool', { Name: 'invites', Length: '12' });
  await user.page.getByRole('region', { name: 'invites' }).getByText('Refill', { exact: true }).click();
  await user.submit('Refill', { 'Keys to add': '50000' });
  await user.sees(/Added 5\d,\d+ keys to invites/);
  await user.choose('invites', 'Settings');
  await user.submit('Save', { 'Low mark': '2000' });
  await user.sees('below 2K');
  await user.choose('invites', 'Skip ahead');
  await user.submit('Skip keys', { 'Keys to skip': '3000' });
  expect((await keywell.admin.get('/api/admin/pools/invites')).body.skipped).toBeGreaterThanOrEqual(3_000);
  await keywell.kgs.ClaimKeys({ keys: [HOSTILE], holder: HOSTILE });
  await user.press('Inspect a key', 'link');
  await user.fill({ Key: HOSTILE });
  await user.sees('chosen by name');
});

it('reserves and frees words', async () => {
  const user = await open('/reserved-words');
  await user.press('Reserve words');
  await user.submit('Reserve', { Words: 'acme' });
  await user.press('Free acme');
  await user.sees('No words of your own');
});

it("shows a client's token once, edits the client, and replaces and revokes its token", async () => {
  const user = await open('/clients');
  await user.press('New client');
  await user.submit('Create client', { Name: 'shop' });
  const first = await user.takeSecret();
  await user.choose('shop', 'Edit');
  await user.press('May claim keys of its choice', 'switch');
  await user.submit('Save', { 'Keys a minute': '60' });
  expect((await keywell.admin.get('/api/admin/clients')).body.clients).toContainEqual(
    expect.objectContaining({ name: 'shop', pools: ['default'], may_claim: true, keys_per_minute: 60 }),
  );
  await user.choose('shop', 'Replace token');
  await user.submit('Replace token');
  expect(await user.takeSecret()).not.toBe(first);
  await user.choose('shop', 'Revoke token');
  await user.submit('Revoke token');
  await user.page.getByRole('cell', { name: 'Revoked' }).waitFor();
});

it('manages an account, its quotas and its keys', async () => {
  const user = await open('/accounts');
  await user.press('New account');
  await user.submit('Create account', { Name: HOSTILE, 'Most links': '5' });
  const team = keywell.as(await user.takeSecret());
  expect((await team.get('/api/me')).body).toMatchObject({
    name: HOSTILE,
    max_links: 5,
    requests_per_minute: 100,
  });
  await user.choose(HOSTILE, 'Edit');
  await user.submit('Save', { 'Most links': '', 'Requests a minute': '500' });
  expect((await team.get('/api/me')).body).toMatchObject({ max_links: null, requests_per_minute: 500 });
  await user.press(HOSTILE, 'link');
  await user.press('New key');
  await user.submit('Create key', { Name: HOSTILE });
  await user.takeSecret();
  await user.choose(HOSTILE, 'Suspend');
  await user.submit('Suspend account');
  expect((await team.get('/api/me')).status).toBe(403);
});

it('adds and edits a domain, and blocks hosts by name and by feed', async () => {
  const user = await open('/domains', { refusals: [400] });
  await user.press('Add domain');
  await user.fill({ Host: HOSTILE });
  await user.press('Add domain');
  await user.page.getByRole('alert').waitFor();
  await user.submit('Add domain', { Host: 'go.example.com', 'Home page': 'https://example.org/' });
  expect(await keywell.follow('/', { host: 'go.example.com' })).toBe('https://example.org/');
  await user.press('Edit go.example.com');
  await user.submit('Save', { 'Home page': '', 'Old provider': 'old.example' });
  await user.sees('https://old.example/');
  expect(await keywell.follow('printed', { host: 'go.example.com' })).toBe('https://old.example/printed');

  const { short_code } = await keywell.admin.link({ long_url: 'https://bad.example/' });
  await user.press('Blocked hosts', 'link');
  await user.press('Block hosts');
  await user.submit('Block', { Hosts: 'bad.example' });
  expect(await keywell.follow(short_code)).toBe(410);
  await user.choose('bad.example', 'Unblock');
  await user.submit('Unblock');
  await user.press('Load a feed');
  await user.page
    .getByLabel('Hosts file')
    .setInputFiles({ name: 'hosts', mimeType: 'text/plain', buffer: Buffer.from('0.0.0.0 worse.example\n') });
  await user.submit('Load feed', { Name: 'malware' });
  await user.press('Done');
  await user.choose('worse.example', 'Remove the feed malware');
  await user.submit('Remove feed');
  await user.sees('Nothing is blocked');
});

it("imports into the account of the admin's choice, lists archived links apart, and brings one back", async () => {
  const team = await keywell.account({ name: 'Marketing' });
  const { page, press, sees, go, choose } = await open('/transfer');
  await page.getByLabel('Account').selectOption('Marketing');
  await page.locator('.drop-zone input').setInputFiles({
    name: 'old.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('url,code,archived\nhttps://example.com/,dusty,true\n'),
  });
  await press('Import 1 link');
  await sees('Imported 1 link.');
  await go(`/?account_id=${team.id}`);
  await sees('No links match');
  await press('Archived', 'switch');
  await choose('dusty', 'Unarchive');
  await sees('is back in the list');
  await press('Clear filters');
  await press('Actions for dusty');
});

it.each([
  ['light', 1280],
  ['dark', 375],
])('has no serious axe finding or overflow in any view: %s, %i px', async (colorScheme, width) => {
  const { short_code } = await keywell.admin.link({ title: HOSTILE.repeat(9), tags: [HOSTILE] });
  const { page, go } = await open('/', { colorScheme, viewport: { width, height: 800 } });
  const menu = await page
    .locator('nav a[href^="/admin"]')
    .evaluateAll((links) => links.map((link) => link.pathname.slice('/admin'.length)));
  for (const path of [
    ...menu,
    `/links/${short_code}`,
    `/links/${short_code}/history`,
    '/accounts/1',
    '/nowhere',
  ]) {
    await go(path);
    await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.skeleton'));
    await expectAccessible(page);
  }
});
