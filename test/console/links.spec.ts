import { readFileSync } from 'node:fs';
import { startProduct } from '../support/keywell.js';
import { eventually } from '../support/processes.js';
import { generateVisits, makeVisits, recount } from '../support/visitors.js';
import { expectAccessible, HOSTILE, signIn } from './browser.js';

let keywell, team;
beforeAll(async () => {
  keywell = await startProduct({ TRUSTED_PROXIES: '127.0.0.1' });
});
beforeEach(async () => {
  team = await keywell.account({ name: HOSTILE });
});

it('shortens with a paste and Enter, and copies with another Enter', async () => {
  const { page, sees, press } = await signIn(keywell, team.api_key);
  await page.keyboard.insertText('example.com/pasted');
  await page.keyboard.press('Enter');
  await sees('QR code');
  await page.keyboard.press('Enter');
  await sees('Copied');
  expect(await keywell.follow(new URL(await page.evaluate('navigator.clipboard.readText()')).pathname)).toBe(
    'https://example.com/pasted',
  );
  await press('QR code');
  await page.getByAltText('QR code of').evaluate((image) => image.decode());
});

it('checks an alias as it is typed, then edits, disables and deletes the link, and keeps its history', async () => {
  const user = await signIn(keywell, team.api_key, '/', { refusals: [410] });
  await user.press('Options');
  await user.fill({ Alias: HOSTILE });
  await user.page.locator('[aria-invalid=true]').waitFor();
  await user.fill({
    Alias: 'été',
    'Long URL': `https://example.com/${HOSTILE}`,
    Title: HOSTILE,
    Tags: HOSTILE,
    Metadata: `note=${HOSTILE}`,
    Expires: '2099-01-31T12:00',
  });
  await user.sees('Available');
  await expectAccessible(user.page);
  await user.press('Shorten');
  await user.choose('été', 'Edit');
  await user.submit('Save', { Destination: 'https://example.org/moved' });
  expect((await team.get('/api/links')).body.links).toMatchObject([
    { long_url: 'https://example.org/moved', title: HOSTILE, tags: [HOSTILE], meta: { note: HOSTILE } },
  ]);
  await eventually(
    async () => (await user.page.locator(':focus').getAttribute('aria-label')) === 'Actions for été',
  );
  await user.choose('été', 'Disable');
  await user.sees('is disabled');
  expect(await keywell.follow('été')).toBe(410);
  await user.choose('été', 'History');
  await user.sees('Edited by');
  await user.choose('été', 'Delete');
  await user.submit('Delete link');
  await user.sees('Deleted by');
});

it('keeps few rows in the page however far it is scrolled, and filters from the address', async () => {
  await team.link({ custom_alias: 'oldest', title: HOSTILE, tags: ['rare'] });
  await team.post('/api/shorten/batch', {
    links: Array.from({ length: 1_000 }, (_, i) => ({ long_url: `example.com/${i}` })),
  });
  const { page, fill, go, sees } = await signIn(keywell, team.api_key);
  const rows = page.locator('.link-list li');
  await eventually(async () => {
    await page.mouse.wheel(0, 10_000);
    return page.getByText('oldest').isVisible();
  });
  expect(await rows.count()).toBeLessThan(40);
  await fill({ 'Search links': HOSTILE });
  await eventually(async () => (await rows.count()) === 1);
  await go('/?tag=rare&state=disabled');
  await sees('No links match');
});

it("shows clicks in the viewer's zone, of people or of bots", async () => {
  const { short_code } = await team.link({ title: HOSTILE });
  const visits = generateVisits([short_code], 60, 1);
  await makeVisits(keywell, visits);
  await eventually(async () => expect((await team.get('/api/stats')).body).toMatchObject(recount(visits)));
  for (const path of ['/statistics?range=24h', `/links/${short_code}`]) {
    const { page, sees, press } = await signIn(keywell, team.api_key, path, { timezoneId: 'Asia/Tokyo' });
    for (const text of [
      'Japan',
      'news.example',
      'Times are in Asia/Tokyo',
      `Clicks by people${recount(visits).clicks}`,
    ])
      await sees(text);
    await expectAccessible(page);
    await press('Show bots', 'switch');
    await page.getByText('Firefox').waitFor({ state: 'detached' });
  }
});

it('reports on a dropped file before importing it, and exports it again', async () => {
  const { page, sees, press } = await signIn(keywell, team.api_key, '/transfer', { refusals: [400] });
  const csv = `long_url,short_code,created_at\nhttps://example.com/a,moved-in,03/04/2020\n${HOSTILE.replace('"', '')},,\n`;
  const dataTransfer = await page.evaluateHandle(
    ([text, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [csv, HOSTILE],
  );
  await page.locator('.drop-zone').dispatchEvent('drop', { dataTransfer });
  await sees('Set “Date order” to dmy or mdy');
  await page.getByLabel('Date order').selectOption('dmy');
  await press('Check again');
  await sees('Line 3');
  await expectAccessible(page);
  expect(await keywell.follow('moved-in')).toBe(404);
  await press('Import 1 link');
  await sees('Imported 1 link.');
  await press('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), press('CSV', 'menuitem')]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/moved-in.*2020-04-03/);
});

it('opens an imported link whatever its code, with its imported clicks', async () => {
  await team.post('/api/import', 'code,url,clicks\nmail+,example.com,1234\nmail%252B,example.com,5\n');
  const { page, sees } = await signIn(keywell, team.api_key);
  for (const [code, clicks] of [
    ['mail+', '1,234'],
    ['mail%2B', '5'],
  ]) {
    await page.getByText(code, { exact: true }).click();
    await sees(`Clicks of all time${clicks}`);
    await page.goBack();
  }
});

it('offers a read-only key nothing that changes a link', async () => {
  const { short_code } = await team.link();
  const { api_key } = (await team.post('/api/keys', { name: 'reports', read_only: true })).body;
  const { page, press } = await signIn(keywell, api_key);
  await press(`Actions for ${short_code}`);
  await page.getByRole('menu').waitFor();
  expect(await page.getByRole('menuitem').allInnerTexts()).toEqual(['QR code', 'History']);
  expect(await page.getByLabel('Long URL').count()).toBe(0);
});
