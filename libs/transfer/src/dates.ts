import { Refusal } from '@keywell/errors';
import { LRUCache } from 'lru-cache';
import { DateTime, FixedOffsetZone, IANAZone, type Zone } from 'luxon';
import { badFile } from './reading/table.js';

export type DateOrder = 'dmy' | 'mdy';

const NUMERIC_DAY = /^\s*(\d{1,2})[/.-](\d{1,2})[/.-](\d{4}|\d\d)\b/;
const TIME =
  /(?:T|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]\.?m\.?)?\s*(?:Z|(?:UTC|GMT)?\s*([+-]\d\d?(?::?\d\d)?)(?:\s+UTC)?|UTC|GMT)?$/i;
/** JavaScript writes the zone's name after its offset. */
const ZONE_NAME = /([+-]\d{4}) \(.*\)$/;
const NO_DATE = /^(never|none|null|n\/?a|-|0000-00-00.*)$/i;
const DAY_FORMATS = [
  'yyyy-M-d',
  'yyyyMMdd',
  'd-MMM-yyyy',
  'd-MMMM-yyyy',
  'MMM-d-yyyy',
  'MMMM-d-yyyy',
  'd-MMM-yy',
];
const YEAR_10000 = Date.UTC(10_000, 0);
const ORDERED_FORMATS = { dmy: ['d-M-yyyy', 'd-M-yy'], mdy: ['M-d-yyyy', 'M-d-yy'] };

/** What a column's dates show of whether the day or the month comes first: the first example of each case. */
export type OrderEvidence = Partial<Record<DateOrder | 'either', string>>;

export function noteOrder(evidence: OrderEvidence, cell: string, line: number): void {
  const [, first, second] = NUMERIC_DAY.exec(cell)?.map(Number) ?? [];
  if (!first || !second || first === second || Math.min(first, second) > 12) return;
  evidence[first > 12 ? 'dmy' : second > 12 ? 'mdy' : 'either'] ??= `"${cell.slice(0, 40)}" on line ${line}`;
}

/** The order that the file's own dates prove. It never guesses. */
export function settleOrder(columns: OrderEvidence[]): DateOrder {
  const { dmy, mdy, either } = Object.assign({}, ...columns) as OrderEvidence;
  const advice = 'Set `date_order` to dmy or mdy';
  if (dmy && mdy)
    throw badFile('date_order_needed', `${dmy} has the day first, but ${mdy} the month. ${advice}`);
  if (either && !dmy && !mdy)
    throw badFile('date_order_needed', `${either} may have the day or the month first. ${advice}`);
  return mdy ? 'mdy' : 'dmy';
}

export function zoneNamed(name: string): Zone {
  if (name === 'UTC') return FixedOffsetZone.utcInstance;
  if (IANAZone.isValidZone(name)) return IANAZone.create(name);
  throw badFile(
    'timezone_unknown',
    `"${name}" is not an IANA time zone. Set \`timezone\` to one such as Europe/Paris`,
  );
}

/** Reads the usual spellings of a date, with or without a time and a zone. */
export class DateReader {
  private readonly days = new LRUCache<string, DateTime>({
    max: 10_000,
    memoMethod: (text) => this.readDay(text),
  });

  constructor(
    private readonly order: DateOrder,
    private readonly zone: Zone,
  ) {}

  read(field: string, text: string): Date | undefined {
    if (text === '' || NO_DATE.test(text)) return undefined;
    const date = text.length <= 100 ? this.parse(text.replace(ZONE_NAME, '$1')) : undefined;
    if (date?.isValid && date.toMillis() >= 0 && date.toMillis() < YEAR_10000) return date.toJSDate();
    throw new Refusal(
      'invalid',
      'date_invalid',
      `${field}: "${text.slice(0, 100)}" is not a date from 1970 on, such as 2026-04-03 14:30`,
    );
  }

  private parse(text: string): DateTime {
    if (/^\d{9,10}(\.\d+)?$|^\d{12,13}$/.test(text))
      return DateTime.fromMillis(+text * (+text < 1e11 ? 1_000 : 1));
    if (/^[2-7]\d{4}([.,]\d+)?$/.test(text)) {
      // A spreadsheet's own number for a date: days since the end of 1899.
      const seconds = Math.round(+text.replace(',', '.') * 86_400);
      return DateTime.utc(1899, 12, 30).plus({ seconds }).setZone(this.zone, { keepLocalTime: true });
    }
    const [time = '', hours = 0, minute = 0, second = 0, fraction = '0', half, offset] =
      TIME.exec(text) ?? [];
    const date = this.days.memo(text.slice(0, text.length - time.length));
    if (!date.isValid || (half && +hours > 12)) return DateTime.invalid('unreadable');
    const hour = half ? (+hours % 12) + (/^p/i.test(half) ? 12 : 0) : +hours;
    const zone = offset
      ? `UTC${offset.replace(/(\d\d):?(\d\d)$/, '$1:$2')}`
      : /(Z|UTC|GMT)$/i.test(time)
        ? 'utc'
        : this.zone;
    const { year, month, day } = date;
    const millisecond = +fraction.padEnd(3, '0').slice(0, 3);
    return DateTime.fromObject(
      { year, month, day, hour, minute: +minute, second: +second, millisecond },
      { zone },
    );
  }

  private readDay(text: string): DateTime {
    const plain = text
      .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i, '')
      .replace(/(\d)(st|nd|rd|th)\b/i, '$1')
      .replace(/\bsept\b/i, 'Sep')
      .replaceAll(/[\s,./-]+/g, '-');
    const readings = [...DAY_FORMATS, ...ORDERED_FORMATS[this.order]].map((format) =>
      DateTime.fromFormat(plain, format, { zone: 'utc', locale: 'en-US' }),
    );
    return readings.find(({ isValid }) => isValid) ?? DateTime.invalid('unreadable');
  }
}
