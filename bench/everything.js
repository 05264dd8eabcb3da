import { randomBytes, randomInt } from 'node:crypto';
import { chromium } from 'playwright-core';
import { cleanUp, output } from '../test/support/processes.js';
import { median, number, report, timed } from './support/measure.js';
import { checkCoverage, operations } from './support/operations.js';
import { embedded, onPostgres } from './support/product.js';
import { seed } from './support/seed.js';

const ROUNDS = 3;
const SHOWN = Number(process.env.SHOWN ?? 3);

export default async function everything() {
  for (const [database, start, links] of [
    ['PostgreSQL', onPostgres, 1_000],
    ['embedded', embedded, 1_000],
    ['embedded', embedded, 1_000_000],
  ]) {
    const api = await start();
    await seed(api, links);
    await timeEverything(`${database}, ${number(links)} links`, api, links);
    await cleanUp();
  }
}

/** Reports, for each kind of operation, the median one and the slowest. */
export async function timeEverything(title, api, links) {
  await checkCoverage(api);
  const browser = await chromium.launch({ executablePath: (await output('which', ['chromium'])).trim() });
  const times = new Map();
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${api.env.PORT}/admin/`);
    await page.getByLabel('API key or admin token').fill(api.adminToken);
    await page.keyboard.press('Enter');
    await page.waitForSelector('.shell');
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, call] of operations(api, page, randomBytes(6).toString('hex'), randomInt(links)))
        times.set(name, [...(times.get(name) ?? []), await timed(call)]);
    }
  } finally {
    await browser.close();
  }
  const ranked = [...times].map(([name, all]) => [name, median(all)]).sort((a, b) => b[1] - a[1]);
  for (const [kind, pattern] of Object.entries({
    routes: /^[A-Z]/,
    RPCs: /^rpc/,
    commands: /^keywell/,
    views: /^console/,
  })) {
    const ofKind = ranked.filter(([name]) => pattern.test(name));
    report(`${title}: ${ofKind.length} ${kind}`, `median ${number(median(ofKind.map(([, ms]) => ms)))} ms`);
    for (const [name, ms] of ofKind.slice(0, SHOWN)) report(`  ${name}`, `${number(ms)} ms`);
  }
}
