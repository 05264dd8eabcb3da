import {
  rowsIn,
  writeBackup,
  type Manifest,
  type Page,
  type Progress,
  type SavedSchema,
} from './backup-file.js';
import { sequencesOf, tablesOf, type Table } from './catalog.js';
import { inTransactions, type Part, type Transaction } from './transactions.js';

const PAGE_ROWS = 1_000;
const PAGE_LARGE_ROWS = 100;

/** Saves the parts that exist, from one snapshot of each database. It holds a page of rows at a time. */
export function backUp(path: string, parts: Part[], progress: Progress): Promise<Manifest> {
  return inTransactions(parts, 'ISOLATION LEVEL REPEATABLE READ READ ONLY', async (transactionOf) => {
    const manifest: Manifest = { made_at: new Date().toISOString(), schemas: [] };
    const sources: [Transaction, Table][] = [];
    for (const part of parts) {
      const transaction = transactionOf(part);
      const tables = await tablesOf(transaction, part.name);
      if (tables.length > 0) manifest.schemas.push(await describe(transaction, part.name, tables));
      for (const table of tables) sources.push([transaction, table]);
    }
    if (sources.length === 0) throw new Error('There is nothing to back up. Check DATA_DIR or DATABASE_URL');
    const saved = manifest.schemas.map(({ name }) => name);
    if (saved.includes('links') && !saved.includes('kgs'))
      throw new Error('There are links but no pools, without which codes could repeat. Set KGS_DATABASE_URL');

    async function* pages(report: (done: number) => void): AsyncGenerator<Page> {
      let done = 0;
      for (const [transaction, table] of sources) {
        for await (const page of pagesOf(transaction, table)) {
          yield page;
          report((done += page.rows.length));
        }
      }
    }
    await progress(rowsIn(manifest), 'rows saved', (report) => writeBackup(path, manifest, pages(report)));
    return manifest;
  });
}

async function describe(transaction: Transaction, schema: string, tables: Table[]): Promise<SavedSchema> {
  const migrations = await transaction.query<{ name: string }>(
    `SELECT name FROM ${schema}.migrations ORDER BY id`,
  );
  const counted: SavedSchema['tables'] = [];
  for (const { name, columns } of tables) {
    const [total] = await transaction.query<{ count: number }>(`SELECT count(*) FROM ${name}`);
    counted.push({ name, columns, rows: Number(total!.count) });
  }
  return {
    name: schema,
    migrations: migrations.map(({ name }) => name),
    tables: counted,
    sequences: await sequencesOf(transaction, schema),
  };
}

async function* pagesOf(transaction: Transaction, table: Table): AsyncGenerator<Page> {
  const fetch = `FETCH ${table.has_large_values ? PAGE_LARGE_ROWS : PAGE_ROWS} FROM backup`;
  await transaction.query(
    `DECLARE backup NO SCROLL CURSOR FOR SELECT ROW(${table.columns.join()})::text AS text FROM ${table.name}`,
  );
  for (let rows; (rows = await transaction.query<{ text: string }>(fetch)).length > 0;)
    yield { table: table.name, rows: rows.map(({ text }) => text) };
  await transaction.query('CLOSE backup');
}
