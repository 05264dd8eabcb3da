import type { ReactNode } from 'react';
import { counted } from './numbers';

const UNITS = { year: 31_557_600, day: 86_400, hour: 3_600, minute: 60 };

const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const TIME_ZONE = day.resolvedOptions().timeZone;

export function Time({ of, exact }: { of: string; exact?: boolean }): ReactNode {
  const date = new Date(of);
  return (
    <time dateTime={of} title={moment.format(date)}>
      {(exact ? moment : day).format(date)}
    </time>
  );
}

export function formatDuration(seconds: number): string {
  if (seconds > 1_000 * UNITS.year) return 'Over 1,000 years';
  const [unit, length] = Object.entries(UNITS).find(([, length]) => seconds >= length) ?? ['second', 1];
  return counted(Math.round(seconds / length), unit);
}

/** In the viewer's zone, as a `datetime-local` field takes it. */
export function localTime(time: string | number | Date): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
