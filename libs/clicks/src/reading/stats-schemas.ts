import { plainText, queryInteger, timestamp } from '@keywell/errors';
import { z } from 'zod';

const dayOrTime = z.union(
  [z.iso.date({ abort: true }), timestamp],
  'must be a date, or a date and time with its zone',
);
const interval = z.enum(['hour', 'day', 'week', 'month']);

export const statsQuery = z.strictObject({
  from: dayOrTime.optional().describe('The first day, or a time. 30 days up to "to", if left out'),
  to: dayOrTime.optional().describe('The last day, or a time. Now, if left out'),
  interval: interval.default('day'),
  timezone: plainText(64).default('UTC').describe('An IANA time zone, such as Asia/Kolkata'),
  top: queryInteger(1, 250).default(10).describe('The length of each top list'),
  bots: z.stringbool().default(false).describe('Make the top lists count bots instead of people'),
  format: z.enum(['json', 'csv']).default('json'),
});

const counts = { clicks: z.int().describe('By people'), bot_clicks: z.int() };
const top = z.array(z.object({ name: z.string(), clicks: z.int() }));

export const stats = z.object({
  from: z.string(),
  to: z.string(),
  interval,
  timezone: z.string(),
  ...counts,
  series: z.array(z.object({ start: z.string(), ...counts })),
  countries: top,
  referrers: top,
  browsers: top,
  systems: top,
  devices: top,
});

export type StatsQuery = z.output<typeof statsQuery>;
export type Stats = z.output<typeof stats>;
export type Top = z.output<typeof top>;
