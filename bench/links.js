import { cleanUp } from '../test/support/processes.js';
import { httpLoad, request, SERIAL, startCeiling, zipf } from './support/load.js';
import { check, compare, number, report, timed } from './support/measure.js';
import { createLinks, embedded, onPostgres, settle, urlOf, warm } from './support/product.js';

const LINKS = 100_000;
const SECONDS = 4;

export default async function links() {
  for (const [name, start] of [
    ['PostgreSQL', onPostgres],
    ['embedded', embedded],
  ]) {
    await measure(name, await start(), await startCeiling('http'));
    await cleanUp();
  }
}

async function measure(database, api, bare) {
  const { PORT } = api.env;
  const rounds = api.postgres ? 3 : 1;
  let codes;
  const batchMs = await timed(async () => (codes = await createLinks(api.admin, LINKS)));
  report(`${database}: batch creates`, `${number((LINKS / batchMs) * 1_000)}/s`);
  await settle(api);

  const pick = zipf(LINKS);
  const visits = httpLoad(Array.from({ length: 500_000 }, () => request('GET', `/${codes[pick()]}`)));
  await warm(api, codes, httpLoad(codes.map((code) => request('GET', `/${code}`))));
  // The ceiling waits for Keywell's background work, which would otherwise lower it.
  const ceiling = () => settle(api).then(() => visits(bare, SECONDS));
  await compare(`${database}: redirects, counted`, ceiling, () => visits(PORT, SECONDS), rounds);

  const account = await api.account({ max_links: 1e9, max_bytes: 1e12, requests_per_minute: 1e9 });
  const kinds = [
    ['creates', api.adminToken],
    ["creates with an account's key", account.api_key],
    ['creates with Idempotency-Key', account.api_key, { 'idempotency-key': SERIAL }],
    ['creates with an alias', account.api_key, {}, { custom_alias: `alias-${SERIAL}` }],
  ];
  for (const [name, token, headers, fields] of api.postgres ? kinds : kinds.slice(0, 1)) {
    const all = { authorization: `Bearer ${token}`, ...headers };
    const creates = httpLoad(
      Array.from({ length: 50_000 }, (_, i) =>
        request('POST', '/api/shorten', all, JSON.stringify({ long_url: urlOf(i), ...fields })),
      ),
    );
    const stored = async () => (await api.as(token).get('/api/me')).body.link_count;
    const create = async () => {
      const before = await stored();
      const result = await creates(PORT, SECONDS);
      check((await stored()) - before >= result.requests, 'fewer links were stored than acknowledged');
      return result;
    };
    await creates(PORT, SECONDS);
    await compare(`${database}: ${name}`, ceiling, create, rounds);
  }
}
