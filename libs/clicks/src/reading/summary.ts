import { DateTime } from 'luxon';
import { QUARTER_MS, QUARTERS_A_DAY } from '../lines.js';
import { add, entry, forEachEntry, KINDS, type Counts } from '../tally.js';
import type { Range } from './range.js';
import type { Stats, StatsQuery, Top } from './stats-schemas.js';

const [HUMAN, BOT] = [entry(KINDS.quarter, '', false), entry(KINDS.quarter, '', true)];

export interface Summary {
  stats: Stats;
  /** The links that an account's tallies name most. Their counts may be too low. */
  linkCandidates: Top;
}

/** Adds up one subject's lines. A day's line counts in the top lists, whole, if any of its clicks is in the range. */
export function summarize(lines: string, range: Range, query: StatsQuery): Summary {
  const { series, periodOf } = emptySeries(range, query);
  const details: Counts = new Map();

  for (const line of lines ? lines.split('\n') : []) {
    const [, period, , tally] = line.split('\t') as [string, string, string, string];
    const day = Number(period) - (Number(period) % QUARTERS_A_DAY);
    const isAtEdge = day < range.from || day + QUARTERS_A_DAY > range.to;
    let isInRange = false;
    forEachEntry(tally, (key, count) => {
      if (key[0] !== HUMAN && key[0] !== BOT) return isAtEdge ? undefined : add(details, key, count);
      const quarter = day + Number(key.slice(1));
      if (quarter < range.from || quarter >= range.to) return;
      periodOf(quarter)[key[0] === HUMAN ? 'clicks' : 'bot_clicks'] += count;
      isInRange = true;
    });
    if (isAtEdge && isInRange) forEachEntry(tally, (key, count) => add(details, key, count));
  }

  const top = (kind: string, length = query.top): Top => {
    const letter = entry(kind, '', query.bots);
    const named = [...details]
      .filter(([key]) => key[0] === letter)
      .map(([key, clicks]) => ({ name: key.slice(1), clicks }));
    return mostClicked(named, length);
  };
  const time = (quarter: number): string =>
    format(DateTime.fromMillis(quarter * QUARTER_MS, { zone: query.timezone }));
  const stats: Stats = {
    from: time(range.from),
    to: time(range.to),
    interval: query.interval,
    timezone: query.timezone,
    clicks: series.reduce((sum, { clicks }) => sum + clicks, 0),
    bot_clicks: series.reduce((sum, { bot_clicks }) => sum + bot_clicks, 0),
    series,
    countries: top(KINDS.country),
    referrers: top(KINDS.referrer),
    browsers: top(KINDS.browser),
    systems: top(KINDS.system),
    devices: top(KINDS.device),
  };
  return { stats, linkCandidates: top(KINDS.link, query.top * 2) };
}

export function mostClicked(named: Top, length: number): Top {
  return named.sort((a, b) => b.clicks - a.clicks || (a.name < b.name ? -1 : 1)).slice(0, length);
}

function emptySeries(
  { from, to }: Range,
  { interval, timezone: zone }: StatsQuery,
): { series: Stats['series']; periodOf: (quarter: number) => Stats['series'][number] } {
  const series: Stats['series'] = [];
  const starts: number[] = [];
  for (
    let start = DateTime.fromMillis(from * QUARTER_MS, { zone }).startOf(interval);
    start.toMillis() < to * QUARTER_MS;
  ) {
    series.push({ start: format(start), clicks: 0, bot_clicks: 0 });
    starts.push(start.toMillis() / QUARTER_MS);
    // A clock change can leave a step off the hour or off midnight.
    const next = start.plus({ [interval]: 1 });
    const isAligned = next.minute === 0 && (interval === 'hour' || next.hour === 0);
    start = isAligned || next.startOf(interval) <= start ? next : next.startOf(interval);
  }
  // A tally's quarters come close together, so the search goes on from the last one.
  let at = 0;
  const periodOf = (quarter: number): Stats['series'][number] => {
    while (quarter < starts[at]!) at--;
    while (quarter >= (starts[at + 1] ?? Infinity)) at++;
    return series[at]!;
  };
  return { series, periodOf };
}

function format(time: DateTime): string {
  return time.toISO({ suppressMilliseconds: true })!;
}
