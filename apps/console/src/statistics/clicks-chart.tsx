import type { ReactNode } from 'react';
import { Area, AreaChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Stats } from '../api/types';
import { counted, formatShort } from '../ui/numbers';

const DAY: Intl.DateTimeFormatOptions = { month: 'short', day: 'numeric' };

const FORMATS: Record<Stats['interval'], Intl.DateTimeFormatOptions> = {
  hour: { weekday: 'short', hour: 'numeric', minute: '2-digit' },
  day: DAY,
  week: DAY,
  month: { month: 'short', year: 'numeric' },
};

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 12 } };

export function ClicksChart({
  stats: { series, interval },
  ofBots,
}: {
  stats: Stats;
  ofBots: boolean;
}): ReactNode {
  const format = new Intl.DateTimeFormat(undefined, FORMATS[interval]);
  const when = (start: string): string => format.format(new Date(start));
  const colour = ofBots ? 'var(--warning)' : 'var(--accent)';
  return (
    <AreaChart
      responsive
      className="chart"
      data={series}
      margin={{ top: 8, right: 8 }}
      aria-label={`Clicks by ${interval}`}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" strokeDasharray="3 4" />
      <XAxis {...AXIS} dataKey="start" tickFormatter={when} minTickGap={48} tickMargin={8} />
      <YAxis {...AXIS} tickFormatter={formatShort} allowDecimals={false} width={44} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--line-strong)' }}
        content={({ label, payload: [point] }) =>
          point && (
            <p className="chart-tip lines" role="status">
              <span className="hint">
                {interval === 'week' && 'Week of '}
                {when(String(label))}
              </span>
              <span className="strong">{counted(Number(point.value), ofBots ? 'bot click' : 'click')}</span>
            </p>
          )
        }
      />
      <Area
        dataKey={ofBots ? 'bot_clicks' : 'clicks'}
        stroke={colour}
        strokeWidth={2}
        fill={colour}
        fillOpacity={0.08}
        isAnimationActive={false}
      />
    </AreaChart>
  );
}
