import { Refusal } from '@keywell/errors';
import { DateTime, IANAZone } from 'luxon';
import { QUARTER_MS } from '../lines.js';
import type { StatsQuery } from './stats-schemas.js';

const MAX_PERIODS = 10_000;
const HOURS = { hour: 1, day: 24, week: 168, month: 730 };

/** In quarter-hours since 1970, which every time zone's days begin on. `to` is the first that is left out. */
export interface Range {
  from: number;
  to: number;
}

export function rangeOf({ from, to, timezone: zone, interval }: StatsQuery): Range {
  const refuse = (message: string): never => {
    throw new Refusal('invalid', 'range_invalid', message);
  };
  if (!IANAZone.isValidZone(zone))
    refuse(`timezone: "${zone}" is not an IANA time zone, such as Europe/Paris`);
  const read = (time: string | Date): DateTime =>
    typeof time === 'string' ? DateTime.fromISO(time, { zone }) : DateTime.fromJSDate(time, { zone });

  const end = typeof to === 'string' ? read(to).endOf('day') : read(to ?? new Date(Date.now() + 1));
  const start = from ? read(from) : end.minus(1).minus({ days: 29 }).startOf('day');
  if (start >= end) refuse('from: must be before "to"');
  if (start.year < 1970) refuse('from: must be in 1970 or later');
  if (end.diff(start, 'hours').hours / HOURS[interval] > MAX_PERIODS) {
    refuse(
      `interval: a series has at most ${MAX_PERIODS} periods. Choose a longer interval or a shorter range`,
    );
  }
  return { from: Math.floor(start.toMillis() / QUARTER_MS), to: Math.ceil(end.toMillis() / QUARTER_MS) };
}
