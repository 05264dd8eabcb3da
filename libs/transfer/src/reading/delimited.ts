import { finished } from 'node:stream/promises';
import { parse, type CsvError, type Options } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { namesUrl, type Mapping } from '../columns.js';
import {
  badFile,
  linesOf,
  MAX_COLUMNS,
  MAX_ROW_CHARACTERS,
  rowTooLong,
  type Row,
  type Table,
} from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_END = /\r\n|\r|\n/;
/** How far down the header may be, under titles and notes. */
const HEADER_WITHIN_LINES = 50;
/** A heading that was wrapped in a spreadsheet has line breaks inside its quotes. */
const MAX_HEADER_LINES = 10;

const optionsFor = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  max_record_size: MAX_ROW_CHARACTERS,
});

/** The header is the line that names the most columns, a URL column among them, and it shows the delimiter. */
export function readDelimited(
  head: string,
  text: AsyncIterable<string>,
  mapping: Mapping,
): Table | undefined {
  const lines = head.split(LINE_END, HEADER_WITHIN_LINES);
  const candidates = lines
    .map((_line, index) => lines.slice(index, index + MAX_HEADER_LINES).join('\n'))
    .flatMap((text, index) =>
      DELIMITERS.map((delimiter) => ({ index, delimiter, header: firstRow(text, delimiter) })),
    )
    .filter(({ header }) => namesUrl(header, mapping) && !header.some((name) => name.includes('://')));
  // A title such as "Links" or "URL" can pass for a header, but only if the next line doesn't too.
  const firstData = lines.findIndex((line) => line.includes('://'));
  const above = candidates.filter(({ index }) => firstData < 0 || index < firstData);
  const [best] = (above.length > 0 ? above : candidates).sort((a, b) => named(b.header) - named(a.header));
  if (!best) return undefined;
  if (best.header.length > MAX_COLUMNS)
    throw badFile('too_many_columns', `The file has more than ${MAX_COLUMNS} columns`);
  const { delimiter, index } = best;
  const header = best.header.map((name) => name.trim());
  const end = index + best.header.join().split('\n').length;
  return {
    header,
    delimiter,
    isJson: false,
    rows: rowsOf(skipLines(text, end), header, delimiter, end + 1),
  };
}

/** One URL to a line, with no header. */
export function readList(head: string, text: AsyncIterable<string>): Table {
  const lines = head
    .split(LINE_END, HEADER_WITHIN_LINES)
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  // A spreadsheet saves its empty columns too.
  const padding = /[,;]+$/.exec(lines[0] ?? '')?.[0] ?? '';
  const isPadded = padding !== '' && lines.every((line) => line.endsWith(padding));
  const urlIn = (line: string): string =>
    (isPadded && line.endsWith(padding) ? line.slice(0, -padding.length) : line).replace(/^"(.*)"$/, '$1');
  const urls = lines.filter((line) => /^"?(https?:\/\/|[\p{L}\d-]+(\.[\p{L}\d-]+)+([/:?]|$))/iu.test(line));
  const hasColumns = DELIMITERS.some(
    (delimiter) => urls.filter((line) => named(firstRow(line, delimiter)) > 1).length > urls.length / 2,
  );
  if (urls.length < lines.length / 2 || urls.length === 0 || hasColumns) {
    throw badFile(
      'url_column_needed',
      `No column is known to hold the destination. The file begins: ${JSON.stringify(lines[0]?.slice(0, 200))}. ` +
        'Set `map` to url=COLUMN, or add a header line such as "url" or "url,title"',
    );
  }
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const some of linesOf(text)) {
      const all = some.map(({ line, text }) => ({ line, cells: [urlIn(text.trim())] }));
      yield all.filter(({ cells: [url] }) => url && !url.startsWith('#'));
    }
  }
  return { header: ['url'], delimiter: ',', isJson: false, rows: rows() };
}

const named = (header: string[]): number => header.filter((name) => name.trim()).length;

function firstRow(text: string, delimiter: string): string[] {
  try {
    return parseAtOnce(text, { ...optionsFor(delimiter), to: 1 })[0] ?? [];
  } catch {
    return [];
  }
}

// What is above the header need not be CSV at all, so the parser never sees it.
async function* skipLines(text: AsyncIterable<string>, count: number): AsyncGenerator<string> {
  const skipped = new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n|\\r(?=[^\\n])|\\n)){${count}}`);
  let start: string | undefined = '';
  for await (const piece of text) {
    if (start === undefined) yield piece;
    else if (skipped.test((start += piece))) {
      yield start.replace(skipped, '');
      start = undefined;
    }
  }
}

async function* rowsOf(
  text: AsyncIterable<string>,
  header: string[],
  delimiter: string,
  line: number,
): AsyncGenerator<Row[]> {
  const rows: Row[] = [];
  const parser = parse(optionsFor(delimiter));
  const openQuote = (): Error =>
    badFile('quote_unclosed', `Line ${line}: a quote is opened and never properly closed`);
  let failure: Error | undefined;
  parser.on(
    'error',
    (error: CsvError) => (failure ??= error.code === 'CSV_MAX_RECORD_SIZE' ? rowTooLong(line) : openQuote()),
  );
  parser.on('data', (cells: string[]) => {
    const spanning = cells.filter((cell) => LINE_END.test(cell));
    // With relax_quotes, such a cell has swallowed the rows up to the next quote.
    if (spanning.some((cell) => /^"[^]*"/.test(cell) && cell.includes('://'))) failure ??= openQuote();
    const isData = cells.some((cell) => cell.trim()) && !header.every((name, i) => name === cells[i]?.trim());
    if (isData) rows.push(fit(cells, header.length, delimiter, line));
    line += 1 + spanning.reduce((breaks, cell) => breaks + cell.split(LINE_END).length - 1, 0);
  });

  let sinceLineEnd = 0;
  for await (const piece of text) {
    await new Promise((resolve) => parser.write(piece, resolve));
    // The parser's own limit doesn't count empty cells.
    sinceLineEnd = LINE_END.test(piece) ? 0 : sinceLineEnd + piece.length;
    if (sinceLineEnd > MAX_ROW_CHARACTERS) failure ??= rowTooLong(line);
    if (failure) break;
    yield rows.splice(0);
  }
  await finished(parser.end()).catch(() => undefined);
  if (failure) throw failure;
  yield rows;
}

function fit(cells: string[], width: number, delimiter: string, line: number): Row {
  if (cells.length <= width || cells.slice(width).every((cell) => !cell.trim())) return { line, cells };
  // With one column there is nothing to separate, so the delimiter belongs to the URL, unless words follow it.
  if (width === 1 && !cells.some((cell) => /\s/.test(cell.trim())))
    return { line, cells: [cells.join(delimiter)] };
  const fault = `The row has ${cells.length} cells and the header ${width}. Put quotes round a value with ${JSON.stringify(delimiter)} in it`;
  return { line, cells, fault };
}
