import { Download } from 'lucide-react';
import type { PropsWithChildren, ReactNode } from 'react';
import { DateRange } from '../ui/date-range';
import { Select, Switch } from '../ui/fields';
import { useUrlState } from '../ui/url-state';
import { DEFAULT_RANGE, RANGES, type StatsSetting } from './period';

export function StatsControls({ csvUrl, children }: PropsWithChildren<{ csvUrl: string }>): ReactNode {
  const [{ range = DEFAULT_RANGE, from, to, bots }, change] = useUrlState<StatsSetting>();
  return (
    <div className="row">
      {children}
      <Select
        aria-label="Range"
        choices={RANGES}
        value={range}
        onChange={({ target }) => change({ range: target.value, from: '', to: '' })}
      />
      {range === 'custom' && <DateRange from={from} to={to} onChange={change} />}
      <div className="row last">
        <Switch
          label="Show bots"
          checked={!!bots}
          onChange={({ target }) => change({ bots: target.checked ? 'true' : '' })}
        />
        <a className="button" href={csvUrl} download="clicks.csv">
          <Download /> CSV
        </a>
      </div>
    </div>
  );
}
