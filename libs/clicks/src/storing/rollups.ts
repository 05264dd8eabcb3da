import { ClicksDatabase, type Session } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import { ClickThread } from '../click-thread.js';
import { SEPARATOR } from '../tally.js';

export type RollupTable = 'clicks.quarters' | 'clicks.days';

/** SQL for the rows in the lines that are parameter 2. */
const GIVEN = `
  (SELECT split_part(line, E'\\t', 1) COLLATE "C" AS subject, split_part(line, E'\\t', 2)::integer AS period,
          split_part(line, E'\\t', 3)::bigint AS clicks, split_part(line, E'\\t', 4) AS tally
   FROM string_to_table($2, E'\\n') AS line) AS given`;

/** SQL for rows as lines. */
export function asLines(period = 'period'): string {
  return `string_agg(concat_ws(E'\\t', subject, ${period}, clicks, tally), E'\\n') AS lines`;
}

// Tallies are added by joining them, so no row has to be read first. Those that have doubled come back.
const add = (table: RollupTable): string => `
  WITH added AS (
    INSERT INTO ${table} AS rollup (slot, subject, period, clicks, tally, tidy_size)
    SELECT $1, subject, period, clicks, tally, octet_length(tally) FROM ${GIVEN}
    ON CONFLICT (slot, subject, period) DO UPDATE
      SET clicks = rollup.clicks + excluded.clicks, tally = rollup.tally || '${SEPARATOR}' || excluded.tally
    RETURNING *)
  SELECT ${asLines()} FROM added WHERE octet_length(tally) > 2 * tidy_size + 200`;

const replace = (table: RollupTable): string => `
  INSERT INTO ${table} (slot, subject, period, clicks, tally, tidy_size)
  SELECT $1, subject, period, clicks, tally, octet_length(tally) FROM ${GIVEN}
  ON CONFLICT (slot, subject, period) DO UPDATE SET tally = excluded.tally, tidy_size = excluded.tidy_size`;

/** Moves lines into the rows that keep them. */
@Injectable()
export class Rollups {
  constructor(
    private readonly database: ClicksDatabase,
    private readonly thread: ClickThread,
  ) {}

  /**
   * In one transaction under the slot's lock, adds to `table` the lines that `take` deletes elsewhere. False if
   * there were none, or another process has the slot.
   */
  move(
    slot: number,
    table: RollupTable,
    take: (transaction: Session) => Promise<{ lines: string | null }[]>,
  ): Promise<boolean> {
    return this.database.transaction(async (transaction) => {
      const turn = await transaction.query(
        `SELECT 1 WHERE pg_try_advisory_xact_lock(hashtext('keywell clicks'), $1)`,
        [slot],
      );
      const taken = turn.length > 0 && (await take(transaction))[0]?.lines;
      if (!taken) return false;
      const merged = await this.thread.run('merge', taken, false);
      const [untidy] = await transaction.query<{ lines: string | null }>(add(table), [slot, merged]);
      if (untidy?.lines)
        await transaction.query(replace(table), [slot, await this.thread.run('merge', untidy.lines, true)]);
      return true;
    });
  }
}
