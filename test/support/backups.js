// Data of every kind, and a reading of it through the API, for the tests of backups and moves.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { must } from './keywell.js';
import { eventually, scratchDir } from './processes.js';
import { generateVisits, makeVisits } from './visitors.js';

export const newPath = () => join(scratchDir(), 'keywell.backup');

export async function fill(keywell) {
  const account = await keywell.account();
  await account.link({
    custom_alias: 'größe',
    title: 'A "title", (with) \\ {marks} and 😀',
    tags: ['a b', 'null'],
    meta: { z: 'line\u2028', a: '' },
    expires_at: '2099-01-02T03:04:05.678Z',
  });
  const links = Array.from({ length: 600 }, (_, i) => ({ long_url: `https://example.com/${i}` }));
  must(200, await account.post('/api/shorten/batch', { links }));
  const { results } = must(200, await account.post('/api/shorten/batch', { links }));
  const codes = results.slice(0, 5).map(({ link }) => link.short_code);
  await makeVisits(keywell, generateVisits(codes, 50, 1));
  must(200, await account.patch(`/api/links/${codes[0]}`, { long_url: 'https://example.com/edited' }));
  must(204, await account.delete(`/api/links/${codes[1]}`));
  await keywell.kgs.ClaimKeys({ keys: ['mine'], holder: 'first' });
  await eventually(async () => {
    const { clicks, bot_clicks } = (await account.get('/api/stats')).body;
    return clicks + bot_clicks === 50;
  });
  return { account, codes };
}

/** What `fill` made, as its users see it. */
export async function view(keywell, { account, codes }) {
  const get = async (path) => must(200, await keywell.as(account.api_key).get(path));
  const { clicks, bot_clicks, countries, referrers } = await get('/api/stats');
  // A link's count in lists changes when its clicks are folded, which takes up to 30 s.
  const exported = (await get('/api/export?format=jsonl')).trim().split('\n');
  return {
    me: await get('/api/me'),
    links: exported.map((line) => ({ ...JSON.parse(line), clicks: 0 })),
    found: (await get('/api/links?search=edited')).links.map(({ short_code }) => short_code),
    history: await get(`/api/links/${codes[0]}/history`),
    deleted: await keywell.follow(codes[1]),
    statistics: { clicks, bot_clicks, countries, referrers },
    claim: await keywell.kgs.ClaimKeys({ keys: ['mine'], holder: 'second' }),
  };
}

/** A copy of a backup with its text changed, and a right checksum. */
export function edited(path, change) {
  const copy = newPath();
  writeFileSync(copy, gzipSync(change(gunzipSync(readFileSync(path)).toString()), { level: 1 }));
  return copy;
}
