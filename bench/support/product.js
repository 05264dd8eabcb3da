import { startPart } from '../../test/support/cluster.js';
import { Keywell, must, times } from '../../test/support/keywell.js';
import { Postgres } from '../../test/support/postgres.js';
import { eventually, freePort } from '../../test/support/processes.js';
import { check } from './measure.js';

/** The KGS and the API as a process each, on PostgreSQL with its default settings. */
export async function onPostgres(settings = {}) {
  const postgres = await Postgres.create();
  const kgs = await startPart('kgs', postgres, { METRICS_PORT: await freePort() });
  const api = await startPart('api', postgres, {
    KGS_ADDRESS: kgs.address,
    METRICS_PORT: await freePort(),
    ...settings,
  });
  return Object.assign(api, { postgres, keyService: kgs });
}

export async function embedded(settings = {}) {
  return Keywell.start('start', { METRICS_PORT: await freePort(), ...settings });
}

export const WORDS =
  'spring sale report guide launch pricing video invoice event offer manual update story course survey'.split(
    ' ',
  );

/** A destination of about 70 characters, on one of 1,000 hosts. */
export function urlOf(i) {
  const word = (divisor) => WORDS[Math.floor(i / divisor) % WORDS.length];
  return `https://www.site${(i * 7) % 1_000}.example/${word(1)}/${word(15)}-${word(225)}?id=${i}&utm_source=${word(7)}`;
}

/** Creates links in batches of 1,000, four at a time, and gives their codes. */
export async function createLinks(client, count, linkOf = (i) => ({ long_url: urlOf(i) })) {
  const codes = [];
  let next = 0;
  await times(4, async () => {
    for (let start; (start = next) < count;) {
      next += 1_000;
      const links = Array.from({ length: Math.min(1_000, count - start) }, (_, i) => linkOf(start + i));
      const { results } = must(200, await client.post('/api/shorten/batch', { links }));
      check(
        results.every(({ link }, i) => link?.long_url === links[i].long_url),
        'a link of a batch was not created',
      );
      if (count <= 1_000_000) results.forEach(({ link }, i) => (codes[start + i] = link.short_code));
    }
  });
  return codes;
}

/** Waits until what was done before no longer takes the machine's time. */
export async function settle(api, timeoutMs = 1_800_000) {
  for (const backlog of ['keywell_search_backlog_links', 'keywell_click_backlog_bytes{stage="log"}']) {
    await eventually(async () => {
      await new Promise((resolve) => setTimeout(resolve, 500));
      return (await api.metric(backlog)) === 0;
    }, timeoutMs);
  }
}

/** Visits every link once, which warms the cache, and checks where some of them lead. */
export async function warm(api, codes, load) {
  for (let sent = 0; sent < codes.length;) sent = (await load(api.env.PORT, sent === 0 ? 3 : 12)).requests;
  for (let i = 0; i < codes.length; i += 499)
    check((await api.follow(codes[i])) === urlOf(i), 'a link led elsewhere');
}
