import { randomInt } from 'node:crypto';
import { must } from '../test/support/keywell.js';
import { timeEverything } from './everything.js';
import { httpLoad, request, startCeiling, zipf } from './support/load.js';
import { check, compare, number, percentile, report, timings } from './support/measure.js';
import { onPostgres, settle, urlOf, warm } from './support/product.js';
import { codeOf, seed } from './support/seed.js';

const LINKS = Number(process.env.LINKS ?? 10_000_000);
const HOT = 100_000;
const SECONDS = 4;

export default async function large() {
  const api = await onPostgres();
  await seed(api, LINKS);
  await timeRedirects(api);
  await timeLists(api);
  await timeEverything(`PostgreSQL, ${number(LINKS)} links`, api, LINKS);
}

const visitsTo = (count, codeAt, options) =>
  httpLoad(
    Array.from({ length: count }, (_, i) => request('GET', `/${codeAt(i)}`)),
    options,
  );

export async function timeRedirects(api) {
  const [bare, small] = [await startCeiling('http'), await onPostgres()];
  await seed(small, HOT);
  const codes = Array.from({ length: HOT }, (_, i) => codeOf(i));
  const pick = zipf(HOT);
  const [all, hot] = [visitsTo(HOT, codeOf), visitsTo(500_000, () => codes[pick()])];
  const afterSettling = (load, port) => () =>
    Promise.all([api, small].map((one) => settle(one))).then(() => load(port, SECONDS));
  for (const one of [api, small]) await warm(one, codes, all);
  await compare(
    `A hot set among ${number(LINKS)} links, against ${number(HOT)}`,
    afterSettling(hot, small.env.PORT),
    afterSettling(hot, api.env.PORT),
  );

  const lookups = (tier, result) =>
    api.metric(`keywell_link_lookups_total{tier="${tier}",result="${result}"}`);
  const scan = visitsTo(500_000, () => `z${randomInt(36 ** 6).toString(36)}`, { areRefused: true });
  await compare('A scan of unknown codes', afterSettling(hot, bare), () => scan(api.env.PORT, SECONDS));
  const before = await lookups('memory', 'miss');
  await warm(api, codes, all);
  report('Hot links that the scan pushed out of the cache', (await lookups('memory', 'miss')) - before);

  // A stride through the cold links, so that none comes twice and neighbours are on different pages.
  let sent = 0;
  const cold = () => codeOf(HOT + ((sent++ * 7_919) % (LINKS - HOT)));
  await compare('Redirects that miss every cache', afterSettling(hot, bare), async () => {
    const [load, reads] = [visitsTo(400_000, cold), await lookups('primary', 'hit')];
    const result = await load(api.env.PORT, SECONDS);
    check((await lookups('primary', 'hit')) - reads >= result.requests, 'some were cached');
    return result;
  });
  check((await api.follow(codeOf(LINKS - 1))) === urlOf(LINKS - 1), 'a link led elsewhere');
  await settle(api);
}

export async function timeLists(api) {
  const list = async (query) =>
    must(200, await api.admin.get(`/api/links?${new URLSearchParams({ account_id: 1, ...query })}`));
  const measure = async (name, count, work) =>
    report(name, `p99 ${number(percentile(await timings(count, work), 0.99))} ms`);
  const anyTime = () => new Date(Date.now() - randomInt(LINKS) * 3_000).toISOString();
  const secondPage = async (query) =>
    list({ ...query, cursor: (await list({ ...query, limit: 1 })).next_cursor ?? '' });
  await measure('A page, at any depth', 300, () => secondPage({ to: anyTime() }));
  await measure('A page by tag', 300, (i) => secondPage({ to: anyTime(), tag: `tag-${(i % 100) * 10}` }));
  await measure('A page by state', 300, (i) =>
    list({ state: ['active', 'scheduled', 'expired', 'disabled', 'deleted'][i % 5] }),
  );
  await measure('A search for one link', 30, async () =>
    check(
      (await list({ search: `id=${randomInt(1_000, LINKS)}&` })).links.length === 1,
      'a search missed its link',
    ),
  );
  await measure('A search for a site, a common word, or nothing', 30, (i) =>
    list({ search: [`site${i * 31}.`, 'invoice', `absent${i}`][i % 3] }),
  );
}
