import { stringify } from 'csv-stringify/sync';

// What a spreadsheet would run. Apostrophes in front count too, so that taking one off is always right.
const FORMULA = /^'*(?![+-]?\d+([.,]\d+)?$)[=+\-@\t\r＝＋－＠]/;

/** CSV in which text stays text: a cell that would be a formula gets an apostrophe. */
export function toCsv(rows: unknown[][], delimiter = ','): string {
  return stringify(rows, { delimiter, cast: { string: guard, boolean: String } });
}

function guard(text: string): string | { value: string; quoted: true } {
  if (FORMULA.test(text)) return `'${text}`;
  // Outside quotes, a reader takes a leading space for padding.
  return /^\s/.test(text) ? { value: text, quoted: true } : text;
}

/** A cell of our own CSV as it was before `toCsv`. */
export function withoutGuard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
