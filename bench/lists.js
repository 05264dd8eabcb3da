import { must } from '../test/support/keywell.js';
import { check, number, percentile, report, timed, timings } from './support/measure.js';
import { createLinks, onPostgres, settle, urlOf } from './support/product.js';

const LINKS = Number(process.env.LINKS ?? 5_000_000);

export default async function lists() {
  const api = await onPostgres();
  const account = await api.account();
  const ms = await timed(() =>
    createLinks(account, LINKS, (i) => ({ long_url: urlOf(i), tags: i % 10 ? [] : [`tag-${i % 1_000}`] })),
  );
  report(`Batch creates, ${number(LINKS)} links`, `${number((LINKS / ms) * 1_000)}/s`);

  const list = async (query) => must(200, await account.get(`/api/links?${new URLSearchParams(query)}`));
  const someone = () => Math.floor(Math.random() * LINKS);
  const findOne = async () =>
    check((await list({ search: `id=${someone()}&` })).links.length === 1, 'a search missed its link');
  report(
    'A search while nearly all wait for the index',
    `${number(Math.max(...(await timings(3, findOne))))} ms`,
  );
  report('The search index catches up in', `${number((await timed(() => settle(api))) / 1_000)} s`);

  const [{ first, last }] = await api.postgres.sql(
    'SELECT min(created_at) AS first, max(created_at) AS last FROM links.links',
  );
  const anyTime = () => new Date(+first + Math.random() * (last - first)).toISOString();
  const measure = async (name, count, work) =>
    report(name, `p99 ${number(percentile(await timings(count, work), 0.99))} ms`);
  const secondPage = async (query) =>
    list({ ...query, cursor: (await list({ ...query, limit: 1 })).next_cursor ?? '' });
  await measure('A page, at any depth', 300, () => secondPage({ to: anyTime() }));
  await measure('A page by tag', 300, (i) => secondPage({ to: anyTime(), tag: `tag-${(i % 100) * 10}` }));
  await measure('A page by state', 300, (i) =>
    list({ state: ['active', 'scheduled', 'expired', 'disabled', 'deleted'][i % 5] }),
  );
  await measure('A search for one link', 30, findOne);
  await measure('A search for a site, a common word, or nothing', 30, (i) =>
    list({ search: [`site${i * 31}.`, 'invoice', `absent${i}`][i % 3] }),
  );
}
