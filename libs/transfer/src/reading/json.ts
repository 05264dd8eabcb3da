import { JSONParser, TokenType } from '@streamparser/json';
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

/** Where the rows are in a document that is not itself the array. */
const WRAPPERS = ['data', 'links', 'urls', 'items', 'results'];
const WRAPPED = WRAPPERS.map((name) => `$.${name}.*`);

/** An array of objects or URLs, bare or in a wrapper, or JSON Lines. */
export function readJson(head: string, text: AsyncIterable<string>, mapping: Mapping): Table {
  const header: string[] = [];
  const places = new Map<string, number>();
  const toRow = (value: unknown, line: number): Row => {
    const record = typeof value === 'string' ? { url: value } : value;
    if (typeof record !== 'object' || !record || Array.isArray(record))
      return { line, cells: [], fault: 'The row is not a JSON object' };
    const cells: string[] = [];
    for (const [name, field] of Object.entries(record)) {
      if (!places.has(name)) places.set(name, header.push(name) - 1);
      if (header.length > MAX_COLUMNS)
        throw badFile('too_many_columns', `The file has more than ${MAX_COLUMNS} different fields`);
      cells[places.get(name)!] =
        typeof field === 'string' ? field : field === null ? '' : JSON.stringify(field);
    }
    return { line, cells };
  };

  const isArray = head.trimStart().startsWith('[');
  const objects = head
    .split(/[\r\n]+/, 5)
    .flatMap((line) => (/^\{.*\}\s*$/.test(line) && parseLine(line)) || []);
  // One object on a line of its own may be a row, or the wrapper of all of them.
  const isLines = !isArray && (objects.length > 1 || namesUrl(Object.keys(objects[0] ?? {}), mapping));
  const rows = isLines ? rowsOfLines(text, toRow) : rowsOfDocument(text, isArray ? ['$.*'] : WRAPPED, toRow);
  return { header, delimiter: ',', isJson: true, rows };
}

function parseLine(line: string): object | undefined {
  try {
    // Writing it out again fails, here and not later, for what is nested too deep.
    return JSON.parse(line.length > 5_000 ? JSON.stringify(JSON.parse(line)) : line) as object;
  } catch {
    return undefined;
  }
}

async function* rowsOfLines(
  text: AsyncIterable<string>,
  toRow: (value: unknown, line: number) => Row,
): AsyncGenerator<Row[]> {
  for await (const lines of linesOf(text))
    yield lines.filter(({ text }) => text.trim()).map(({ line, text }) => toRow(parseLine(text), line));
}

async function* rowsOfDocument(
  text: AsyncIterable<string>,
  paths: string[],
  toRow: (value: unknown, line: number) => Row,
): AsyncGenerator<Row[]> {
  const parser = new JSONParser({ paths, keepStack: false });
  const rows: Row[] = [];
  /** The line of each open bracket. */
  const open: number[] = [];
  let [line, rowLine, sinceRow, hasRows] = [1, 1, 0, false];
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) open.push(line);
    else rowLine = token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET ? open.pop()! : line;
    if (open.length > 50) throw new Error('it is nested too deep');
  };
  parser.onValue = ({ value }) => {
    rows.push(toRow(value, rowLine));
    sinceRow = 0;
    hasRows = true;
  };
  const refusing = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      throw badFile(
        'json_invalid',
        `Line ${line}: the file is not valid JSON (${(error as Error).message.slice(0, 200)})`,
      );
    }
  };

  for await (const piece of text) {
    for (const part of piece.split(/(?<=\n)/)) {
      sinceRow += part.length;
      refusing(() => parser.write(part));
      if (sinceRow > MAX_ROW_CHARACTERS) throw rowTooLong(line);
      if (part.endsWith('\n')) line++;
    }
    yield rows.splice(0);
  }
  if (!parser.isEnded) refusing(() => parser.end());
  if (!hasRows && paths === WRAPPED) {
    throw badFile(
      'file_empty',
      `The JSON has no links. They must be an array, bare or under one of ${WRAPPERS.join(', ')}`,
    );
  }
}
