import type { Schema, Session } from '@keywell/database';
import pg from 'pg';

const CONNECT_TIMEOUT_MS = 10_000;

// The first two make a row's text the same on any server, and the rest let long work finish and last.
const SETTINGS = `
  SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
  SELECT set_config('synchronous_commit', 'local', true) WHERE current_setting('synchronous_commit') = 'off'`;

/** A schema, and where it lives. */
export interface Part extends Schema {
  /** A server's URL, or the embedded database's pool. */
  location: string | pg.Pool;
  /** Reads what must outlive the data that a restore replaces, and gives what puts that into the restored data. */
  carryOver?: (transaction: Pick<Session, 'query'>) => Promise<() => Promise<void>>;
}

/** Unlike a transaction of `Database`, it spans schemas, has no time limit and migrates nothing by itself. */
export class Transaction {
  constructor(
    readonly client: pg.ClientBase,
    readonly isEmbedded: boolean,
  ) {}

  async query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    return (await this.client.query(sql, parameters)).rows as Row[];
  }
}

/** One transaction for each database. They begin in the order of `parts`, and commit once all the work is done. */
export async function inTransactions<Result>(
  parts: Part[],
  mode: string,
  work: (transactionOf: (part: Part) => Transaction) => Promise<Result>,
): Promise<Result> {
  const open = new Map<Part['location'], Transaction>();
  const closes: (() => unknown)[] = [];
  try {
    for (const { name, location } of parts) {
      if (open.has(location)) continue;
      const [client, close] = await connect(location).catch((cause: NodeJS.ErrnoException) => {
        throw new Error(`Cannot open the database for "${name}": ${cause.message || cause.code}`, { cause });
      });
      closes.push(close);
      // The query in progress reports the same error.
      client.on('error', () => undefined);
      await client.query(`BEGIN ${mode}; ${SETTINGS}`);
      open.set(location, new Transaction(client, typeof location !== 'string'));
    }
    const result = await work(({ location }) => open.get(location)!);
    for (const transaction of open.values()) await transaction.query('COMMIT');
    return result;
  } catch (error) {
    for (const transaction of open.values()) await transaction.query('ROLLBACK').catch(() => undefined);
    throw error;
  } finally {
    for (const close of closes) await close();
  }
}

async function connect(location: Part['location']): Promise<[pg.ClientBase, close: () => unknown]> {
  if (typeof location !== 'string') {
    const client = await location.connect();
    return [client, () => client.release()];
  }
  const client = new pg.Client({
    connectionString: location,
    application_name: 'keywell',
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  await client.connect();
  return [client, () => client.end()];
}
