import { createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BIN } from '../test/support/keywell.js';
import { output, scratchDir } from '../test/support/processes.js';
import { check, number, peakMegabytes, percentile, report, timed } from './support/measure.js';
import { onPostgres, settle, urlOf } from './support/product.js';

const ROWS = Number(process.env.LINKS ?? 1_000_000);

function* rows(opening = '') {
  yield `short_code,long_url,title,created_at,clicks\n${opening}`;
  for (let start = 0; start < ROWS; start += 1_000) {
    const row = (i) =>
      `${((i * 1_000_003) % 36 ** 6).toString(36).padStart(6, '0')}_,${urlOf(i)},Page ${i},${new Date(1.5e12 + i * 20_000).toISOString()},${i % 500}\n`;
    yield Array.from({ length: 1_000 }, (_, i) => row(start + i)).join('');
  }
}

export default async function transfer() {
  const api = await onPostgres();
  const { short_code } = await api.admin.link();
  const file = (name) => join(scratchDir(), name);
  const [input, exported] = [file('links.csv'), file('export.csv')];
  await pipeline(rows, createWriteStream(input));

  /** Runs a command while a visitor comes every 10 ms. */
  const measure = async (name, command) => {
    const visits = [];
    const visiting = setInterval(() => timed(() => api.visit(short_code)).then((ms) => visits.push(ms)), 10);
    const peak = `--import 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))'`;
    let stderr;
    const ms = await timed(
      async () =>
        (stderr = await output(
          'sh',
          ['-c', `"${process.execPath}" ${peak} "${BIN}" 2>&1 ${command} || true`],
          { env: api.env, timeout: 0 },
        )),
    );
    clearInterval(visiting);
    const cli = Math.round(/peak (\d+)/.exec(stderr)[1] / 1_024);
    report(
      name,
      `${number(ms / 1_000)} s, CLI ${cli} MB, API ${peakMegabytes(api)} MB, redirect p99 ${number(percentile(visits, 0.99))} ms`,
    );
    return stderr;
  };

  await measure(`Import ${number(ROWS)} rows with codes`, `import "${input}"`);
  const { link_count } = (await api.admin.get('/api/me')).body;
  // A few of so many random codes spell an offensive word.
  check(link_count > ROWS * 0.999, 'rows are missing');
  for (const when of ['while they are being indexed for search', 'after that']) {
    await measure(`Export them ${when}`, `export > "${exported}"`);
    check(parseInt(await output('wc', ['-l', exported])) === link_count + 1, 'the export is not whole');
    await settle(api);
  }

  await pipeline(function* () {
    for (let copy = 0; copy < 7e6 / ROWS; copy++) yield* rows(copy === 0 ? '"' : '');
  }, createWriteStream(input));
  check(
    (
      await measure(`Refuse an open quote in ${number(statSync(input).size / 1e6)} MB`, `import "${input}"`)
    ).includes('quote'),
    'not refused',
  );
}
