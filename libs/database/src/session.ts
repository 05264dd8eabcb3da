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
  constructor(private readonly runner: QueryRunner) {}

  async query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    return (await this.runner.query(sql, parameters, true)).records as Row[];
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
  return sqlState(error) === '23505';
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
