import { Refusal } from '@keywell/errors';
import pg from 'pg';
import type { DataSource, QueryRunner } from 'typeorm';
import { reportConnections } from './metrics.js';
import { openSchema, type Schema } from './schema.js';
import { isOutage, isReadOnly, Session } from './session.js';
import { dropSilentConnections, socketOf } from './silence.js';

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 3_000;
/** Shorter than a failover, after which an idle connection leads to a primary that may never answer or close it. */
const IDLE_TIMEOUT_MS = 2_000;

// Local to the transaction, so that it works behind PgBouncer. The time-out frees the locks of a process
// that froze, and a server that is set to acknowledge commits early is overruled.
const BEGIN_ON_SERVER = `
  BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL idle_in_transaction_session_timeout = '5s';
  SELECT set_config('synchronous_commit', 'local', true) WHERE current_setting('synchronous_commit') = 'off'`;

// Every bigint that Keywell stores is below 2^53.
pg.types.setTypeParser(pg.types.builtins.INT8, Number);

/** One schema, on a PostgreSQL server or the embedded database. Each schema has a subclass to inject. */
export class Database {
  private readonly pool: pg.Pool;
  private readonly isEmbedded: boolean;
  private source?: Promise<DataSource>;

  /** `location` is a server's URL or the embedded database's pool. The first use connects and migrates. */
  constructor(
    private readonly schema: Schema,
    location: string | pg.Pool,
  ) {
    this.isEmbedded = typeof location !== 'string';
    this.pool =
      typeof location === 'string'
        ? new pg.Pool({
            connectionString: location,
            application_name: 'keywell',
            max: CONNECTIONS,
            pipeline: true,
            keepAlive: true,
            connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
            idleTimeoutMillis: IDLE_TIMEOUT_MS,
          })
        : location;
    // The pool discards an idle connection that breaks, and the next use reports the outage.
    this.pool.on('error', () => undefined);
    // A new connection can break before TypeORM listens to it, which would end the process. Its query fails instead.
    this.pool.on('connect', (client) => client.on('error', () => undefined));
    reportConnections(schema.name, this.pool);
  }

  /** For a process that can't start without this database. */
  async open(): Promise<void> {
    await this.connect().catch((cause: NodeJS.ErrnoException) => {
      throw new Error(`Cannot open the database for "${this.schema.name}": ${cause.message || cause.code}`, {
        cause,
      });
    });
  }

  query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    return this.session((session) => session.query<Row>(sql, parameters));
  }

  async session<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    let runner: QueryRunner, client: pg.PoolClient;
    try {
      runner = (await this.connect()).createQueryRunner();
      client = (await runner.connect()) as pg.PoolClient;
    } catch (cause) {
      throw unavailable(cause);
    }
    try {
      return await work(new Session(runner, socketOf(client)));
    } catch (error) {
      // The server has become a standby, and a new connection may lead to the primary.
      if (isReadOnly(error)) void (client as unknown as pg.Client).end();
      throw isOutage(error) ? unavailable(error) : error;
    } finally {
      await runner.release();
    }
  }

  /**
   * On disk when it resolves. After `database_unavailable` it may or may not have committed.
   * Work that `beginsWithReads` doesn't wait for the BEGIN, since reads do no harm if that fails.
   */
  transaction<Result>(
    work: (transaction: Session) => Promise<Result>,
    { beginsWithReads = false } = {},
  ): Promise<Result> {
    return this.session(async (session) => {
      try {
        const begin = this.isEmbedded ? 'BEGIN' : BEGIN_ON_SERVER;
        if (beginsWithReads) session.send(begin);
        else await session.query(begin);
        const result = await work(session);
        await session.query('COMMIT');
        return result;
      } catch (error) {
        await session.rollBack();
        throw error;
      }
    });
  }

  async close(): Promise<void> {
    if (!this.isEmbedded) await this.pool.end();
  }

  private connect(): Promise<DataSource> {
    return (this.source ??= openSchema(this.pool, this.schema).then(
      (source) => {
        // Only now, as a migration may rightly be silent for long.
        if (!this.isEmbedded) dropSilentConnections(this.pool);
        return source;
      },
      (error: unknown) => {
        this.source = undefined;
        throw error;
      },
    ));
  }
}

export class KgsDatabase extends Database {}
/** Links, accounts and abuse control, which change in the same transactions. */
export class LinksDatabase extends Database {}
export class ClicksDatabase extends Database {}

function unavailable(cause: unknown): Refusal {
  return new Refusal('unavailable', 'database_unavailable', 'The database is not available', { cause });
}
