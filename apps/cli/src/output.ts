import type { Output } from './command.js';

/** Prints a reply as JSON, or else as `text` words it: by default a line for each field. */
export function print<Reply extends object>(
  { json }: Output,
  reply: Reply,
  text: (reply: Reply) => string = fields,
): void {
  console.log(json ? JSON.stringify(reply, null, 2) : text(reply));
}

export function fields(record: object): string {
  return columns(Object.entries(record).map(([name, value]) => [name, cell(value)]));
}

export function table<Row extends object>(rows: Row[], ...names: (keyof Row & string)[]): string {
  if (rows.length === 0) return 'None.';
  return columns([
    names.map((name) => name.toUpperCase()),
    ...rows.map((row) => names.map((name) => cell(row[name]))),
  ]);
}

/** The hint under a page that is not the last. */
export function more(cursor: string | null): string {
  return cursor ? `\n\nFor more, add: --cursor ${cursor}` : '';
}

function cell(value: unknown): string {
  if (typeof value === 'string') return value || '-';
  if (typeof value === 'number') return value < 10_000 ? String(value) : value.toLocaleString('en');
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (!value || Object.keys(value).length === 0) return '-';
  return Array.isArray(value) ? value.map(cell).join(', ') : JSON.stringify(value);
}

function columns(rows: string[][]): string {
  const widths = rows[0]!.map((_cell, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows
    .map((row) =>
      row
        .map((text, column) => text.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
