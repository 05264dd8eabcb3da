import type { PropsWithChildren, ReactNode } from 'react';
import type { Stats } from '../api/types';
import { formatCount } from '../ui/numbers';
import { Facts } from '../ui/page';
import { ClicksChart } from './clicks-chart';
import { TopList } from './top-list';

type Named = Stats['countries'][number];

const regions = new Intl.DisplayNames('en', { type: 'region' });

const PLACEHOLDERS = new Map([
  ['(direct)', 'Direct'],
  ['(unknown)', 'Unknown'],
  ['(other)', 'Other'],
]);

function nameOf({ name }: Named): string {
  return PLACEHOLDERS.get(name) ?? name;
}

function countryOf(row: Named): ReactNode {
  if (!/^[A-Z]{2}$/.test(row.name)) return nameOf(row);
  return (
    <>
      <span className="country" aria-hidden>
        {row.name}
      </span>
      {regions.of(row.name)}
    </>
  );
}

export function StatsReport({
  stats,
  ofBots,
  children,
}: PropsWithChildren<{ stats: Stats; ofBots: boolean }>): ReactNode {
  return (
    <>
      <div className="card padded stack">
        <Facts
          large
          of={{
            'Clicks by people': formatCount(stats.clicks),
            'Clicks by bots': formatCount(stats.bot_clicks),
          }}
        />
        <ClicksChart stats={stats} ofBots={ofBots} />
      </div>
      <div className="top-lists">
        {children}
        <TopList title="Referrers" rows={stats.referrers} label={nameOf} />
        <TopList title="Countries" rows={stats.countries} label={countryOf} />
        <TopList
          title="Devices"
          rows={stats.devices}
          label={(row) => <span className="capitalised">{nameOf(row)}</span>}
        />
        <TopList title="Browsers" rows={stats.browsers} label={nameOf} />
        <TopList title="Systems" rows={stats.systems} label={nameOf} />
      </div>
      <p className="hint">
        The chart and the lists count {ofBots ? 'bots' : 'people'}. Times are in {stats.timezone}.{' '}
        <a className="underlined" href="https://db-ip.com" target="_blank" rel="noreferrer">
          IP geolocation by DB-IP
        </a>
        .
      </p>
    </>
  );
}
