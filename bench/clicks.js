import { Postgres } from '../test/support/postgres.js';
import { cleanUp, eventually } from '../test/support/processes.js';
import { httpLoad, request, startCeiling, variedVisitor, zipf } from './support/load.js';
import { check, number, peakMegabytes, percent, percentile, report, timed } from './support/measure.js';
import { createLinks, embedded, onPostgres, settle, warm } from './support/product.js';

const LINKS = 100_000;
const SECONDS = 60;
const settings = { TRUSTED_PROXIES: '127.0.0.1' };

export default async function clicks() {
  const store = await Postgres.create();
  const api = await onPostgres({ ...settings, ANALYTICS_DATABASE_URL: store.url() });
  const visits = await measure('PostgreSQL', api);
  await store.kill();
  const { rate } = await visits(api.env.PORT, SECONDS);
  const lost = await api.metric('keywell_clicks_dropped_total{what="click"}');
  report(
    'PostgreSQL: with the store down',
    `${number(rate)}/s, API at most ${peakMegabytes(api)} MB, ${lost} clicks dropped`,
  );
  await cleanUp();
  await measure('embedded', await embedded(settings));
}

function variedVisits(codes) {
  const [link, visitor] = [zipf(LINKS), variedVisitor()];
  return httpLoad(Array.from({ length: 400_000 }, () => request('GET', `/${codes[link()]}`, visitor())));
}

async function measure(database, api) {
  const codes = await createLinks(api.admin, LINKS);
  await settle(api);
  await warm(api, codes, httpLoad(codes.map((code) => request('GET', `/${code}`))));
  const [visits, bare] = [variedVisits(codes), await startCeiling('http')];
  await settle(api);
  const before = await visits(bare, 5);

  const creates = [];
  const creating = setInterval(() => timed(() => api.admin.link()).then((ms) => creates.push(ms)), 100);
  const run = await visits(api.env.PORT, SECONDS);
  clearInterval(creating);

  // wrk doesn't count the replies that were on their way when it stopped, at most one for each connection.
  const isAll = (count) => count >= run.requests && count <= run.requests + 64;
  let recorded;
  const readable = await timed(() =>
    eventually(async () => isAll((recorded = (await api.admin.get('/api/stats')).body.clicks)), 60_000),
  );
  const folded =
    readable +
    (await timed(() =>
      eventually(async () => (await api.metric('keywell_click_backlog_bytes{stage="log"}')) === 0, 90_000),
    ));
  check((await api.metric('keywell_clicks_dropped_total{what="detail"}')) === 0, 'detail was dropped');

  const ceiling = (before.rate + (await visits(bare, 5)).rate) / 2;
  report(
    `${database}: redirects with varied visitors`,
    `${number(run.rate)}/s, ${percent(run.rate / ceiling)} of ${number(ceiling)}/s, p99 ${number(run.p99)} ms`,
  );
  report(
    `${database}: clicks recorded`,
    `${recorded} of ${run.requests}, in statistics after ${number(readable)} ms, in lists after ${number(folded)} ms`,
  );
  report(
    `${database}: meanwhile`,
    `a create's p99 ${number(percentile(creates, 0.99))} ms, API at most ${peakMegabytes(api)} MB`,
  );
  return visits;
}
