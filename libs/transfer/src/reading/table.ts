import { Refusal } from '@keywell/errors';

export const MAX_ROW_CHARACTERS = 100_000;
export const MAX_COLUMNS = 500;

export interface Row {
  /** Where it begins in the file, from 1. */
  line: number;
  cells: string[];
  /** Why it could not be read. */
  fault?: string;
}

/** Any file as columns of text. A JSON file's header grows as its rows are read. */
export interface Table {
  header: string[];
  isJson: boolean;
  delimiter: string;
  /** Some rows at a time. */
  rows: AsyncGenerator<Row[]>;
}

/** A fault of the whole file, which is found before anything is imported. */
export function badFile(code: string, message: string): Refusal {
  return new Refusal('invalid', code, message);
}

export function rowTooLong(line: number): Refusal {
  return badFile(
    'row_too_long',
    `Line ${line}: the row is longer than ${MAX_ROW_CHARACTERS} characters. Is a quote left open?`,
  );
}

/** Splits text that comes in pieces into lines, with any line end. */
export async function* linesOf(
  text: AsyncIterable<string>,
): AsyncGenerator<{ line: number; text: string }[]> {
  let rest = '';
  let line = 1;
  for await (const piece of text) {
    // A CR at the very end may be half of a CRLF.
    const lines = (rest + piece).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop()!;
    const tooLong = [...lines, rest].findIndex(({ length }) => length > MAX_ROW_CHARACTERS);
    if (tooLong >= 0) throw rowTooLong(line + tooLong);
    yield lines.map((text) => ({ line: line++, text }));
  }
  yield [{ line, text: rest }];
}
