import { startProduct } from '../support/keywell.js';
import { eventually } from '../support/processes.js';
import { PERSON } from '../support/visitors.js';

let keywell, admin;
const retain = async (command) =>
  JSON.parse((await keywell.cli(`retention ${command} --json`)).stdout).changed;
const listed = async (query = '') =>
  (await admin.get(`/api/links?${query}`)).body.links.map(({ short_code }) => short_code).sort();

beforeAll(async () => {
  keywell = await startProduct();
  admin = keywell.admin;
  for (const custom_alias of ['idle', 'clicked', 'deleted', 'expired', 'forwarding', 'just-deleted']) {
    await admin.link({
      custom_alias,
      meta: { who: 'private-meta' },
      expired_url: custom_alias === 'forwarding' ? 'example.org' : null,
    });
  }
  for (const code of ['deleted', 'expired'])
    await admin.patch(`/api/links/${code}`, { long_url: 'example.com/private-page' });
  for (const code of ['clicked', 'deleted']) await keywell.visit(code, PERSON);
  await eventually(async () => (await admin.get('/api/links/deleted')).body.clicks === 1);
  for (const code of ['deleted', 'just-deleted']) await admin.delete(`/api/links/${code}`);
  const longAgo = `timestamptz '${new Date(Date.now() - 40 * 86_400_000).toISOString()}'`;
  await keywell.sql(`
    UPDATE links.links SET created_at = now() - interval '100 days',
      deleted_at = CASE WHEN code = 'deleted' THEN ${longAgo} ELSE deleted_at END,
      expires_at = CASE WHEN code IN ('expired', 'forwarding') THEN ${longAgo} END`);
  await admin.link({ custom_alias: 'new' });
});

it('purges what was deleted or expired long enough ago, and keeps the tombstone and totals', async () => {
  expect([await retain('purge --days 50'), await retain('purge --days 30 --dry-run')]).toEqual([0, 2]);
  expect([await retain('purge --days 30'), await retain('purge --days 30')]).toEqual([2, 0]);

  const everything =
    'SELECT l::text FROM links.links l UNION ALL SELECT c::text FROM links.link_changes c UNION ALL SELECT line FROM links.search_index';
  await eventually(async () =>
    expect(JSON.stringify(await keywell.sql(everything))).not.toContain('private-page'),
  );
  expect((await admin.get('/api/links?state=deleted&search=deleted')).body.links).toContainEqual(
    expect.objectContaining({ short_code: 'deleted', long_url: '', meta: {}, clicks: 1 }),
  );
  expect((await admin.get('/api/links/expired/history')).body.changes.map(({ action }) => action)).toEqual([
    'purged',
    'created',
  ]);
  expect([await keywell.follow('expired'), await keywell.follow('forwarding')]).toEqual([
    410,
    'https://example.org/',
  ]);
  expect((await admin.shorten({ url: 'example.com', custom_alias: 'expired' })).status).toBe(409);
  expect((await admin.get('/api/me')).body.link_count).toBe(4);
});

it('archives on a schedule what nobody clicks, which still redirects and exports', async () => {
  expect(await retain('archive --days 30 --dry-run')).toBe(2);
  await keywell.restart({ ARCHIVE_AFTER_DAYS: '30' });
  await eventually(async () => expect(await listed()).toEqual(['clicked', 'new']));
  expect([await listed('search=idle'), await listed('archived=true&search=idle')]).toEqual([[], ['idle']]);
  expect((await admin.get('/api/export?search=idle&format=jsonl')).body).toContain('"short_code":"idle"');
  expect(await keywell.follow('idle')).toBe('https://example.com/');
  expect((await admin.get('/api/export')).body).toContain(',idle,');
  await admin.patch('/api/links/idle', { archived: false });
  expect(await listed('search=idle')).toEqual(['idle']);
});
