// Years of clicks can't be waited for, so their batches are made here and written to the click log.
import { randomInt } from 'node:crypto';
import { accountSubject, bySlot, Lines, QUARTER_MS } from '../dist/libs/clicks/src/lines.js';
import { SEPARATOR } from '../dist/libs/clicks/src/tally.js';
import { must } from '../test/support/keywell.js';
import { eventually } from '../test/support/processes.js';
import { zipf } from './support/load.js';
import { check, median, number, report, timings } from './support/measure.js';
import { createLinks, onPostgres, settle } from './support/product.js';

const [country, site, browser] = [zipf(150), zipf(200), zipf(20)];
const traits = (period) =>
  [
    `q${period % 96}`,
    `cC${country()}`,
    `rreferrer${site()}.example`,
    `wBrowser ${browser()}`,
    `oSystem ${randomInt(6)}`,
    `dkind${randomInt(3)}`,
  ].join(SEPARATOR);

export default async function statistics() {
  const api = await onPostgres();
  const [famous, large] = [await api.account(), await api.account()];
  const { short_code } = await famous.link();
  const codes = await createLinks(large, 1_000_000);
  // Search is not what this measures.
  await api.postgres.sql('TRUNCATE links.search_backlog');

  const now = Math.floor(Date.now() / QUARTER_MS);
  const client = await api.postgres.connect();
  const logDay = async (daysAgo, perQuarter, add) => {
    const lines = new Lines();
    for (let period = now - 96 * (daysAgo + 1); period < now - 96 * daysAgo; period++) {
      for (let i = 0; i < perQuarter; i++) add(lines, period, traits(period));
    }
    const sql = `INSERT INTO clicks.log (slot, lines) SELECT n - 1, lines FROM unnest($1::text[]) WITH ORDINALITY AS s (lines, n) WHERE lines <> ''`;
    await client.query(sql, [bySlot(lines.write())]);
  };
  for (let day = 0; day < 364; day++)
    await logDay(day, 287, (lines, period, tally) => lines.add(`0/${short_code}\t${period}`, 1, tally));
  const link = zipf(codes.length);
  for (let day = 0; day < 29; day++) {
    await logDay(day, 360, (lines, period, tally) => {
      const key = `0/${codes[link()]}`;
      lines.add(`${key}\t${period}`, 1, tally);
      lines.add(`${accountSubject(large.id)}\t${period}`, 1, `${tally}${SEPARATOR}l${key}`);
    });
  }
  await client.end();
  await settle(api);
  await api.restart();
  await eventually(
    async () =>
      (await api.postgres.sql(`SELECT 1 FROM clicks.quarters WHERE period < ${now - 3 * 96} LIMIT 1`))
        .length === 0,
    600_000,
  );

  const day = (ago) => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);
  const measure = async (name, account, path, clicks) => {
    const times = await timings(9, async () =>
      check(must(200, await account.get(path)).clicks === clicks, 'clicks were missed'),
    );
    report(name, `${number(median(times))} ms`);
  };
  await measure(
    'A year of a link with 10 million clicks',
    famous,
    `/api/links/${short_code}/stats?timezone=Asia/Kolkata&from=${day(365)}`,
    364 * 96 * 287,
  );
  await measure(
    'A month of an account with a million links',
    large,
    `/api/stats?timezone=Asia/Kolkata&from=${day(30)}`,
    29 * 96 * 360,
  );
}
