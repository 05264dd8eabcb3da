import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, startProduct, times } from '../support/keywell.js';
import { eventually, freePort, ROOT, scratchDir } from '../support/processes.js';
import { AGENTS, generateVisits, makeVisits, PERSON, recount, top } from '../support/visitors.js';

let keywell, team;
beforeAll(async () => {
  keywell = await startProduct({ TRUSTED_PROXIES: '127.0.0.1', METRICS_PORT: await freePort() });
  team = await keywell.account();
});

const stats = async (code, query = {}) =>
  must(200, await team.get(`/api/links/${code}/stats?${new URLSearchParams(query)}`));
const shows = (code, expected, query) =>
  eventually(async () => expect(await stats(code, query)).toMatchObject(expected), 5_000);
const newCode = async (fields) => (await team.link(fields)).short_code;
const totalOf = async (code) => (await team.get(`/api/links/${code}`)).body.clicks;

it('equals a plain recount for each link and the account, before and after folding', async () => {
  const codes = await times(12, () => newCode());
  const visits = generateVisits(codes, 1_500, 1);
  const ofLink = (code) => visits.filter((visit) => visit.code === code);
  const check = async () => {
    for (const code of codes) await shows(code, recount(ofLink(code)));
    const account = must(200, await team.get('/api/stats?top=12'));
    expect(account).toMatchObject(recount(visits));
    return account;
  };
  await makeVisits(keywell, visits);
  await check();

  await eventually(async () => {
    const { links } = (await team.get('/api/links')).body;
    expect(links.map(({ clicks }) => clicks)).toEqual(
      links.map(({ short_code }) => recount(ofLink(short_code)).clicks),
    );
  });
  await eventually(async () => (await keywell.metric('keywell_click_backlog_bytes{stage="log"}')) === 0);
  const { series, top_links } = await check();
  expect(top_links.map(({ short_code: name, clicks }) => ({ name, clicks }))).toEqual(top(visits, 'code'));
  expect([series.length, series.reduce((sum, { clicks }) => sum + clicks, 0)]).toEqual([
    30,
    recount(visits).clicks,
  ]);
  expect((await (await keywell.account()).get('/api/stats')).body).toMatchObject({
    clicks: 0,
    top_links: [],
  });
});

it('redirects machines and counts them apart', async () => {
  const code = await newCode();
  const machines = [
    [PERSON, 'HEAD'],
    [{ ...PERSON, 'sec-purpose': 'prefetch' }],
    [{ 'user-agent': AGENTS[3].text }],
    [{}],
  ];
  for (const [headers, method] of machines)
    expect((await keywell.visit(code, headers, method)).status).toBe(302);
  await shows(code, { clicks: 0, bot_clicks: 4, browsers: [] });
  await shows(code, { referrers: [{ name: '(direct)', clicks: 4 }] }, { bots: true });
  await eventually(async () =>
    expect((await team.get('/api/stats?bots=true&top=250')).body.top_links).toContainEqual(
      expect.objectContaining({ short_code: code, clicks: 4 }),
    ),
  );
});

it('counts a click whose headers are huge or not text, and stores no address', async () => {
  const code = await newCode();
  const odd = [
    'x'.repeat(4_096),
    '\xff\xfe\t=1+1',
    'https://203.0.113.77/',
    `https://${'a'.repeat(4_000)}.example/`,
  ];
  for (const text of odd)
    await keywell.visit(code, {
      'user-agent': `${AGENTS[0].text} ${text}`,
      referer: text,
      'x-forwarded-for': `${text}, 203.0.113.77`,
    });
  await eventually(async () => {
    const { clicks, bot_clicks } = await stats(code);
    expect(clicks + bot_clicks).toBe(4);
  });
  const stored = await keywell.sql(
    'SELECT lines FROM clicks.log UNION ALL SELECT tally FROM clicks.quarters',
  );
  expect(stored.length).toBeGreaterThan(0);
  expect(JSON.stringify(stored) + keywell.log).not.toMatch(/203\.0\.113|8\.8\.8\.8/);
});

it("keeps a link's rows small under a flood of made-up referrers, and its totals exact", async () => {
  const code = await newCode();
  const visits = Array.from({ length: 2_000 }, (_, i) => ({
    code,
    headers: { ...PERSON, referer: `https://${i % 4 ? `spam-${i}` : 'real'}.example/` },
  }));
  await makeVisits(keywell, visits);
  await eventually(async () => (await totalOf(code)) === 2_000);
  const { referrers } = await stats(code, { top: 2 });
  expect(referrers.map(({ name }) => name)).toEqual(['(other)', 'real.example']);
  expect(referrers[1].clicks).toBe(500);
  const [{ size }] = await keywell.sql(
    `SELECT max(length(tally)) AS size FROM clicks.quarters WHERE subject = '0/${code}'`,
  );
  expect(size).toBeLessThan(12_000);
});

it('gives CSV, and the same from the command line, also for a deleted link', async () => {
  const code = await newCode();
  await keywell.visit(code, { ...PERSON, referer: 'https://-formula.example/' });
  await team.delete(`/api/links/${code}`);
  await shows(code, { clicks: 1 });
  const csv = await stats(code, { format: 'csv' });
  expect(csv).toMatch(
    /^section,name,clicks,bot_clicks\ntotal,,1,0\n(series,.*\n){30}countries,\(unknown\),1,\nreferrers,'-formula.example,1,\n/,
  );
  expect((await keywell.cli(['stats', code, '--csv'])).stdout).toBe(csv);
  expect((await keywell.cli(['stats', code])).stdout).toMatch(/^1 clicks, and 0 by bots[^]*Chrome +1/);
});

it.each([
  [{ timezone: 'Mars/Olympus' }, /timezone/],
  [{ from: '2026-02-02', to: '2026-02-01' }, /before/],
  [{ from: '2026-02-02T10:00' }, /with its zone/],
  [{ from: '2020-01-01', interval: 'hour' }, /10000/],
])('refuses %j', async (query, cause) => {
  expect(await team.get(`/api/stats?${new URLSearchParams(query)}`)).toMatchObject({
    status: 400,
    body: { detail: expect.stringMatching(cause) },
  });
});

it('loses no click at a stop, and believes only a trusted proxy', async () => {
  await keywell.restart({ TRUSTED_PROXIES: '' });
  const code = await newCode();
  await times(50, () => keywell.visit(code, { ...PERSON, 'x-forwarded-for': '8.8.8.8' }));
  await keywell.restart();
  expect(await stats(code)).toMatchObject({ clicks: 50, countries: [{ name: '(unknown)', clicks: 50 }] });
});

it('has exact series in any time zone and across clock changes, before and after compaction', async () => {
  const clock = join(scratchDir(), 'clock');
  writeFileSync(clock, '');
  const code = await newCode();
  await keywell.restart({
    NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'test/support/shift-clock.cjs'))}`,
    CLOCK_FILE: clock,
  });
  // Every 67 minutes, through the night when New York's clocks went back.
  const moments = Array.from({ length: 90 }, (_, i) => Date.parse('2025-10-30T17:00:00Z') + i * 67 * 60_000);
  for (const moment of moments) {
    writeFileSync(clock, String(moment));
    await keywell.visit(code, PERSON);
    // A click is noted just after its reply, and so before the next.
    await keywell.visit('/healthz');
  }

  const check = async () => {
    for (const timezone of ['UTC', 'Asia/Kolkata', 'Asia/Kathmandu', 'America/New_York']) {
      const local = (moment) => new Date(moment).toLocaleString('sv', { timeZone: timezone });
      const range = { timezone, from: '2025-10-31', to: '2025-11-02' };
      const inRange = moments.map(local).filter((time) => time >= range.from && time < '2025-11-03');
      for (const [interval, length] of [
        ['hour', 13],
        ['day', 10],
        ['month', 7],
      ]) {
        const { series, clicks } = await stats(code, { ...range, interval });
        const counted = series.flatMap(({ start, clicks }) =>
          Array(clicks).fill(start.replace('T', ' ').slice(0, length)),
        );
        expect([timezone, clicks, counted]).toEqual([
          timezone,
          inRange.length,
          inRange.map((time) => time.slice(0, length)),
        ]);
        if (interval === 'hour') expect(series).toHaveLength(timezone === 'America/New_York' ? 73 : 72);
      }
      const weeks = await stats(code, { timezone, from: '2025-10-27', to: '2025-11-09', interval: 'week' });
      const firstWeek = moments.filter((moment) => local(moment) < '2025-11-03').length;
      expect(weeks.series.map(({ clicks }) => clicks)).toEqual([firstWeek, 90 - firstWeek]);
      const account = (await team.get(`/api/stats?${new URLSearchParams(range)}`)).body;
      expect([account.clicks, account.top_links[0].clicks]).toEqual([inRange.length, inRange.length]);
    }
  };
  await eventually(async () => (await totalOf(code)) === 90);
  await eventually(check);
  await keywell.restart({ NODE_OPTIONS: '' });
  await eventually(
    async () =>
      expect(await keywell.sql(`SELECT period FROM clicks.quarters WHERE period < 1960000`)).toEqual([]),
    30_000,
  );
  await check();
  expect(await totalOf(code)).toBe(90);
  expect(await stats(code, { from: '2025-10-01', to: '2025-12-01' })).toMatchObject({
    browsers: [{ name: 'Chrome', clicks: 90 }],
  });
});
