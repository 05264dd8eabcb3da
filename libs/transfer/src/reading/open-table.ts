import { TextDecoder } from 'node:util';
import type { Mapping } from '../columns.js';
import { readDelimited, readList } from './delimited.js';
import { readJson } from './json.js';
import { badFile, MAX_ROW_CHARACTERS, type Table } from './table.js';

/** Tells the format from the beginning of the file, whatever its name. */
export async function openTable(
  bytes: AsyncIterable<Buffer>,
  encoding: string,
  mapping: Mapping,
): Promise<Table> {
  const pieces = decode(bytes, encoding);
  const first: string[] = [];
  let head = '';
  for (let next; head.length <= MAX_ROW_CHARACTERS && !(next = await pieces.next()).done; head += next.value)
    first.push(next.value);
  async function* text(): AsyncGenerator<string> {
    yield* first;
    yield* pieces;
  }

  if (head.trim() === '') throw badFile('file_empty', 'The file is empty');
  if (/^\s*(\{\s*"|\[\s*["{\]])/.test(head)) return readJson(head, text(), mapping);
  return readDelimited(head, text(), mapping) ?? readList(head, text());
}

async function* decode(bytes: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    throw badFile(
      'encoding_unknown',
      `"${encoding}" is not an encoding. Set \`encoding\` to one such as windows-1252 or utf-16le`,
    );
  }
  const read = (chunk?: Buffer): string => {
    let cause = 'has NUL bytes, as UTF-16 text and workbooks do';
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      if (!text.includes('\0')) return text;
    } catch {
      if (!chunk?.includes(0)) cause = `is not ${decoder.encoding} text`;
    }
    throw badFile(
      'encoding_needed',
      `The file ${cause}. Save it as "CSV UTF-8", or set \`encoding\` to its own, such as windows-1252 or utf-16le`,
    );
  };
  for await (const chunk of bytes) yield read(chunk);
  yield read();
}
