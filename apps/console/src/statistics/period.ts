import type { QueryOf, Stats } from '../api/types';
import type { Choices } from '../ui/fields';
import { localTime, TIME_ZONE } from '../ui/time';
import { useUrlState } from '../ui/url-state';

export type StatsQuery = Omit<QueryOf<'Stats_ofAccount'>, 'account_id'>;
export type StatsSetting = 'range' | 'from' | 'to' | 'bots';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

export const DEFAULT_RANGE = '30d';

export const RANGES: Choices = [
  ['24h', 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  ['90d', 'Last 90 days'],
  ['12m', 'Last 12 months'],
  ['custom', 'Choose days…'],
];

/** What the address asks for, in the viewer's time zone. */
export function useStatsQuery(): StatsQuery {
  const [{ range = DEFAULT_RANGE, from, to, bots }] = useUrlState<StatsSetting>();
  const period = range === 'custom' ? { from, to, interval: intervalFor(from, to) } : recent(range);
  return { ...period, timezone: TIME_ZONE, bots: bots && 'true' };
}

function recent(range: string): StatsQuery {
  const start = new Date();
  if (range === '24h')
    return { from: new Date(start.setMinutes(0, 0, 0) - 23 * HOUR_MS).toISOString(), interval: 'hour' };
  if (range === '12m') start.setMonth(start.getMonth() - 11, 1);
  else start.setDate(start.getDate() - (range === '7d' ? 6 : range === '90d' ? 89 : 29));
  return { from: localTime(start).slice(0, 10), interval: range === '12m' ? 'month' : 'day' };
}

function intervalFor(from?: string, to?: string): Stats['interval'] {
  if (!from) return 'day';
  const days = ((to ? Date.parse(to) : Date.now()) - Date.parse(from)) / DAY_MS;
  if (days < 3) return 'hour';
  if (days < 120) return 'day';
  return days < 730 ? 'week' : 'month';
}
