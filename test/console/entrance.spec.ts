import { BIN, Keywell, startProduct, useTemplate } from '../support/keywell.js';
import { atCleanUp, Daemon } from '../support/processes.js';
import { expectAccessible, HOSTILE, signIn, visit } from './browser.js';

let keywell;
beforeAll(async () => {
  keywell = await startProduct();
});

it('signs in once with the link that a terminal shows', async () => {
  const { env } = useTemplate(await Keywell.prepare('start'));
  const terminal = new Daemon('script', ['-qec', `exec '${process.execPath}' '${BIN}' start`, '/dev/null'], {
    env,
    stdio: 'pipe',
  });
  atCleanUp(() => terminal.stop());
  await terminal.launch(/signs in once/);
  const [link] = terminal.log.match(/http\S+#ticket=\w+/);
  const first = await visit(link);
  await first.sees('No links yet');
  expect(first.page.url()).not.toContain('ticket');
  await (await visit(link, { refusals: [401] })).sees('sign-in link has ended');
});

it('refuses a wrong token, survives a reload, and ends at sign-out or with its key', async () => {
  const stranger = await visit(`http://127.0.0.1:${keywell.env.PORT}/`, { refusals: [401] });
  await stranger.fill({ 'API key or admin token': HOSTILE });
  await stranger.press('Sign in');
  await stranger.page.getByRole('alert').waitFor();
  await expectAccessible(stranger.page);

  const { api_key } = await keywell.account();
  const leaving = await signIn(keywell, api_key);
  await leaving.go('/pools');
  await leaving.sees('This page is for the admin');
  await leaving.press('Sign out');
  await leaving.sees('Sign in to Keywell');

  const revoking = await signIn(keywell, api_key, '/api-keys', { refusals: [401] });
  await revoking.page.getByRole('button', { name: /^Revoke/ }).click();
  await revoking.press('Revoke key');
  await revoking.sees('Sign in to Keywell');
});

it('loads at most 200 KB of gzipped JavaScript for its first view', async () => {
  const { page, sees } = await signIn(keywell, keywell.adminToken);
  await sees('No links yet');
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => name.endsWith('.js'))
      .map(({ encodedBodySize }) => encodedBodySize),
  );
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(0);
  expect(total).toBeLessThanOrEqual(200_000);
});

it('says when a view could not be loaded, and tries again', async () => {
  const { page, press, sees } = await signIn(keywell, keywell.adminToken, '/', { refusals: [502] });
  await page.route('**/api/admin/pools', (route) => route.fulfill({ status: 502 }), { times: 1 });
  await press('Pools', 'link');
  await sees('status 502');
  await press('Try again');
  await sees('keys ready');
});
