import { randomUUID } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AccountAdmin, scopeOf, type Caller } from '@keywell/accounts';
import { createDataDir, Settings } from '@keywell/config';
import { attempt, Refusal } from '@keywell/errors';
import { Domains, LinkImporter } from '@keywell/links';
import { Inject, Injectable } from '@nestjs/common';
import { findColumns, parseMapping } from './columns.js';
import { DateReader, noteOrder, settleOrder, zoneNamed, type OrderEvidence } from './dates.js';
import { ImportReporter, type Batch } from './import-reporter.js';
import { openTable } from './reading/open-table.js';
import { badFile, type Row, type Table } from './reading/table.js';
import { RowReader } from './row-reader.js';
import type { ImportEvent, ImportQuery } from './transfer-schemas.js';

const MAX_ROWS = 20_000_000;
/** Small enough that redirects on the same thread hardly notice one. */
const BATCH_ROWS = 250;
/** Keeps a batch of long rows small. The file is read in pieces of 64 KiB. */
const BATCH_PIECES = 8;
/** So an import holds at most 4,000 rows, or about 10 MB of the file. */
const BATCHES_IN_FLIGHT = 16;

/** Imports a file in two passes, so that whatever is wrong with the file as a whole stops it before any change. */
@Injectable()
export class Importer {
  private readonly busyAccounts = new Set<number>();

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly accounts: AccountAdmin,
    private readonly domains: Domains,
    private readonly links: LinkImporter,
  ) {}

  /** It stops when the caller stops reading. Running it again completes the job. */
  async *import(
    requester: Caller,
    query: ImportQuery,
    upload: AsyncIterable<Buffer>,
  ): AsyncGenerator<ImportEvent> {
    const { account_id = requester.accountId } = query;
    scopeOf(requester, account_id);
    await this.accounts.get(account_id);
    if (!requester.isAdmin && this.busyAccounts.has(account_id)) {
      throw new Refusal('conflict', 'import_running', 'Another import is running for this account');
    }
    const path = join(createDataDir(this.settings.DATA_DIR), `upload-${randomUUID()}`);
    this.busyAccounts.add(account_id);
    let copy: FileHandle | undefined;
    try {
      copy = await open(path, 'w+', 0o600);
      // Without a name the copy is gone once closed, also after a crash.
      await rm(path);
      yield* this.run({ ...requester, accountId: account_id }, query, upload, copy);
    } finally {
      this.busyAccounts.delete(account_id);
      await copy?.close();
    }
  }

  private async *run(
    caller: Caller,
    query: ImportQuery,
    upload: AsyncIterable<Buffer>,
    copy: FileHandle,
  ): AsyncGenerator<ImportEvent> {
    const mapping = parseMapping(query.map);
    const zone = zoneNamed(query.timezone);
    await this.domains.refresh();
    const chosenDomain = query.domain ? this.domains.named(query.domain).id : undefined;

    const surveyed = await openTable(copying(upload, copy), query.encoding, mapping);
    const { rows, evidence } = await survey(surveyed);
    const columns = findColumns(rows > 0 || !surveyed.isJson ? surveyed.header : ['url'], mapping);
    const { created_at, starts_at, expires_at } = columns.places;
    const order =
      query.date_order ??
      settleOrder([created_at, starts_at, expires_at].map((place) => evidence[place ?? -1] ?? {}));
    const dates = new DateReader(order, zone);
    const reader = new RowReader({
      columns,
      isJson: surveyed.isJson,
      dates,
      domains: this.domains,
      chosenDomain,
      accountId: caller.accountId,
    });
    const reporter = new ImportReporter(query, surveyed, columns, rows);
    yield* reporter.start();

    const place = await (query.dry_run ? this.links.rehearse(caller) : this.links.begin(caller));
    const decide = async (some: Row[]): Promise<Batch> => {
      const links = some.map((row) => [attempt(() => reader.read(row))].flat());
      // Only these outlive the wait, so that the links can be collected meanwhile.
      const counts = links.map(({ length }) => length);
      const outcomes = await place(links.flat());
      let next = 0;
      return some.map((row, i) => ({ row, outcomes: outcomes.slice(next, (next += counts[i]!)) }));
    };
    const inFlight: Promise<Batch>[] = [];
    const table = await openTable(
      copy.createReadStream({ start: 0, autoClose: false }),
      query.encoding,
      mapping,
    );
    try {
      for await (const some of inBatches(table)) {
        inFlight.push(decide(some));
        // It is awaited in its turn, and must not count as unhandled before that.
        inFlight.at(-1)!.catch(() => undefined);
        if (inFlight.length === BATCHES_IN_FLIGHT) yield* reporter.add(await inFlight.shift()!);
        await nextTurn();
      }
      for (const batch of inFlight) yield* reporter.add(await batch);
    } finally {
      // The account is busy until its last write has ended, also when the caller has left.
      await Promise.allSettled(inFlight);
    }
    yield reporter.summary();
  }
}

async function* copying(bytes: AsyncIterable<Buffer>, file: FileHandle): AsyncGenerator<Buffer> {
  for await (const chunk of bytes) {
    await file.appendFile(chunk);
    yield chunk;
  }
}

async function survey(table: Table): Promise<{ rows: number; evidence: OrderEvidence[] }> {
  const evidence: OrderEvidence[] = [];
  let rows = 0;
  for await (const some of table.rows) {
    if ((rows += some.length) > MAX_ROWS)
      throw badFile('too_many_rows', `The file has more than ${MAX_ROWS} rows. Split it`);
    for (const { cells, line, fault } of some) {
      if (!fault)
        cells
          .slice(0, table.header.length)
          .forEach((cell, place) => noteOrder((evidence[place] ??= {}), cell, line));
    }
  }
  return { rows, evidence };
}

async function* inBatches(table: Table): AsyncGenerator<Row[]> {
  let waiting: Row[] = [];
  let pieces = 0;
  for await (const rows of table.rows) {
    waiting = waiting.concat(rows);
    const enough = ++pieces < BATCH_PIECES ? BATCH_ROWS : 1;
    if (waiting.length >= enough) pieces = 0;
    while (waiting.length >= enough) yield waiting.splice(0, BATCH_ROWS);
  }
  if (waiting.length > 0) yield waiting;
}
