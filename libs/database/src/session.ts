import type { Writable } from 'node:stream';
import pg from 'pg';
import {
  QueryFailedError,
  QueryRunnerAlreadyReleasedError,
  type EntityTarget,
  type ObjectLiteral,
  type QueryRunner,
  type Repository,
} from 'typeorm';

/** The use of one connection. Code that holds a session asks for no other, so a full pool can't deadlock. */
export class Session {
  /** Fails with the first of the statements that nobody waited for. */
  private sent?: Promise<unknown>;

  constructor(
    private readonly runner: QueryRunner,
    private readonly socket: Writable,
  ) {}

  /** Statements run in the order of these calls, and those made together share one round trip. */
  async query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    if (!this.socket.writableCorked) {
      this.socket.cork();
      process.nextTick(() => this.socket.uncork());
    }
    const result = this.runner.query(sql, parameters, true);
    // After an earlier failure this one's says only that the transaction is aborted.
    result.catch(() => undefined);
    await this.sent;
    return (await result).records as Row[];
  }

  /** For a statement of a transaction whose result is not needed. If it fails, so do the next query and the commit. */
  send(sql: string, parameters?: unknown[]): void {
    this.sent = this.query(sql, parameters);
    this.sent.catch(() => undefined);
  }

  /** This fails only on a broken connection, which the pool discards. */
  async rollBack(): Promise<void> {
    await this.runner.query('ROLLBACK').catch(() => undefined);
  }

  /** Without `save` and `remove`, which would open and commit a transaction of their own. */
  repository<Entity extends ObjectLiteral>(
    entity: EntityTarget<Entity>,
  ): Omit<Repository<Entity>, 'save' | 'remove'> {
    return this.runner.manager.getRepository(entity);
  }
}

/** Rows as one array for each column: the parameters of an `unnest`. */
export function columnsOf<Row>(rows: Row[], ...names: (keyof Row)[]): unknown[][] {
  return names.map((name) => rows.map((row) => row[name]));
}

export function isUniqueViolation(error: unknown): boolean {
  const state = sqlState(error);
  // When Citus copies rows to a shard, it passes on the message of an error but not its state.
  return state === '23505' || (state === 'XX000' && /_pkey_\d+/.test(String(error)));
}

/** Whether the values themselves were refused, so that sending them again can't help. */
export function isBadData(error: unknown): boolean {
  return /^(22|23|54)/.test(sqlState(error) ?? '');
}

export function isReadOnly(error: unknown): boolean {
  return sqlState(error) === '25006';
}

// Connection trouble, a read-only standby, an idle transaction cut off, a deadlock, no resources, a lock
// time-out, a shutdown or cancelled statement, an I/O error.
const OUTAGE_STATES = /^(08|25006|25P03|40|53|55P03|57|58)/;

/** Whether a query failed through no fault of its own. */
export function isOutage(error: unknown): boolean {
  if (error instanceof QueryRunnerAlreadyReleasedError) return true;
  if (!(error instanceof QueryFailedError)) return false;
  const state = sqlState(error);
  return state === undefined || OUTAGE_STATES.test(state);
}

function sqlState(error: unknown): string | undefined {
  const cause: unknown = error instanceof QueryFailedError && error.driverError;
  return cause instanceof pg.DatabaseError ? cause.code : undefined;
}
