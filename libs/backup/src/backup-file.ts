// A backup is a gzip file of lines: the format's name, the manifest, and pages of rows. The last two are JSON.
// gzip's CRC and length show damage and truncation. Later versions must go on reading this format.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { syncToDisk } from '@keywell/config';
import { z } from 'zod';

const FORMAT = 'keywell-backup 1';
const CHUNK_BYTES = 2 ** 18;

const manifestLine = z.object({
  made_at: z.iso.datetime(),
  schemas: z.array(
    z.object({
      name: z.string(),
      migrations: z.array(z.string()),
      tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()), rows: z.int() })),
      sequences: z.array(z.object({ name: z.string(), value: z.string() })),
    }),
  ),
});

/** A row is PostgreSQL's own text for it, which every version reads back exactly. */
const pageLine = z.object({ table: z.string(), rows: z.array(z.string()) });

export type Manifest = z.output<typeof manifestLine>;
export type SavedSchema = Manifest['schemas'][number];
export type Page = z.output<typeof pageLine>;

/** Runs a step that reports how much of `total` it has done. */
export type Progress = (
  total: number,
  unit: string,
  step: (report: (done: number) => void) => Promise<void>,
) => Promise<void>;

export function rowsIn({ schemas }: Manifest): number {
  return schemas.flatMap(({ tables }) => tables).reduce((sum, { rows }) => sum + rows, 0);
}

/** The file appears whole and on disk, or not at all. Only its owner may read it: it holds the pools' secrets. */
export async function writeBackup(
  path: string,
  manifest: Manifest,
  pages: AsyncIterable<Page>,
): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await pipeline(
      async function* () {
        yield `${FORMAT}\n${JSON.stringify(manifest)}\n`;
        for await (const page of pages) yield `${JSON.stringify(page)}\n`;
      },
      createGzip({ level: 3, chunkSize: CHUNK_BYTES }),
      createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }),
    );
    await rename(draft, path);
    syncToDisk(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Reads the whole file, so that a bad one is refused before any database is opened. */
export async function checkBackup(path: string, progress: Progress): Promise<Manifest> {
  const { manifest, pages } = await readBackup(path);
  await progress(rowsIn(manifest), 'rows checked', async (report) => {
    let done = 0;
    for await (const { rows } of pages) report((done += rows.length));
  });
  return manifest;
}

/** The pages can be trusted only once they have ended without an error. */
export async function readBackup(path: string): Promise<{ manifest: Manifest; pages: AsyncIterable<Page> }> {
  const file = createReadStream(path);
  await once(file, 'open');
  const text = createGunzip({ chunkSize: CHUNK_BYTES }).setEncoding('utf8');
  // A failure destroys `text` with it, and so reaches its reader.
  pipeline(file, text).catch(() => undefined);
  const lines = linesOf(text);

  const format = String((await lines.next().catch(() => undefined))?.value);
  if (!/^keywell-backup \d+$/.test(format)) throw new Error(`${path} is not a Keywell backup, or is damaged`);
  if (format !== FORMAT)
    throw new Error(`${path} has an unknown format (${format}). This version of Keywell reads ${FORMAT}`);

  const damaged = (cause: unknown): Error => new Error(`${path} is damaged or cut short`, { cause });
  const manifest = await lines
    .next()
    .then(({ value }) => manifestLine.parse(JSON.parse(String(value))))
    .catch((cause) => Promise.reject(damaged(cause)));

  async function* pages(): AsyncGenerator<Page> {
    let missing = rowsIn(manifest);
    try {
      for await (const line of lines) {
        const page = pageLine.parse(JSON.parse(line));
        missing -= page.rows.length;
        yield page;
      }
    } catch (cause) {
      throw damaged(cause);
    }
    if (missing !== 0) throw damaged(`${missing} rows are missing`);
  }
  return { manifest, pages: pages() };
}

// node:readline would read up to 1,024 pages ahead, and also ends a line at U+2028.
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0]!;
    unfinished = lines.pop()!;
    yield* lines;
  }
}
