// Visits whose right answers are known, and a plain recount to hold the statistics against.
import fc from 'fast-check';

export const AGENTS = [
  {
    browser: 'Chrome',
    system: 'Windows',
    device: 'desktop',
    text: 'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36',
  },
  {
    browser: 'Safari',
    system: 'iOS',
    device: 'mobile',
    text: 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1',
  },
  {
    browser: 'Firefox',
    system: 'Linux',
    device: 'desktop',
    text: 'Mozilla/5.0 (X11; Linux x86_64; rv:141.0) Gecko/20100101 Firefox/141.0',
  },
  { isBot: true, text: 'Slackbot-LinkExpanding 1.0' },
];

// These addresses are only ever text in a header.
const PLACES = [
  ['8.8.8.8', 'US'],
  ['133.11.0.1', 'JP'],
  ['2001:660::1', 'FR'],
  ['10.0.0.1', '(unknown)'],
];
const REFERRERS = [
  ['https://News.example/a?b', 'news.example'],
  ['android-app://com.mail.app/', 'com.mail.app'],
  ['', '(direct)'],
  ['nonsense', '(unknown)'],
];

export const PERSON = { 'user-agent': AGENTS[0].text };

export function generateVisits(codes, count, seed) {
  const pick = (list) => fc.constantFrom(...list);
  return fc
    .sample(fc.tuple(pick(codes), pick(AGENTS), pick(PLACES), pick(REFERRERS)), { numRuns: count, seed })
    .map(([code, agent, [address, country], [referer, referrer]]) => ({
      ...agent,
      code,
      country,
      referrer,
      headers: { 'user-agent': agent.text, 'x-forwarded-for': address, ...(referer && { referer }) },
    }));
}

export async function makeVisits(keywell, visits) {
  for (let start = 0; start < visits.length; start += 25) {
    const replies = await Promise.all(
      visits.slice(start, start + 25).map(({ code, headers }) => keywell.visit(code, headers)),
    );
    if (replies.some(({ status }) => status !== 302)) throw new Error('A visit was not redirected');
  }
}

export function top(visits, field) {
  const counts = new Map();
  for (const visit of visits) if (!visit.isBot) counts.set(visit[field], (counts.get(visit[field]) ?? 0) + 1);
  return [...counts]
    .map(([name, clicks]) => ({ name, clicks }))
    .sort((a, b) => b.clicks - a.clicks || (a.name < b.name ? -1 : 1));
}

export function recount(visits) {
  const bot_clicks = visits.filter(({ isBot }) => isBot).length;
  const fields = {
    countries: 'country',
    referrers: 'referrer',
    browsers: 'browser',
    systems: 'system',
    devices: 'device',
  };
  const lists = Object.entries(fields).map(([list, field]) => [list, top(visits, field)]);
  return { clicks: visits.length - bot_clicks, bot_clicks, ...Object.fromEntries(lists) };
}
