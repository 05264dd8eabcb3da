import { ClicksDatabase } from '@keywell/database';
import { BackgroundJob } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { QUARTER_MS, QUARTERS_A_DAY } from '../lines.js';
import { inEachSlot } from '../slot-sql.js';
import { asLines, Rollups } from './rollups.js';

/** Quarter-hours are kept for today and this many UTC days before it. */
const DETAILED_DAYS = 2;

const TAKE = `
  WITH taken AS (
    DELETE FROM clicks.quarters WHERE slot = $1 AND (subject, period) IN
      (SELECT subject, period FROM clicks.quarters WHERE slot = $1 AND period < $2 ORDER BY period LIMIT 1000)
    RETURNING *),
  totalled AS (
    INSERT INTO clicks.totals AS total (slot, subject, clicks) SELECT $1, subject, sum(clicks) FROM taken GROUP BY subject
    ON CONFLICT (slot, subject) DO UPDATE SET clicks = total.clicks + excluded.clicks)
  SELECT ${asLines(`period - period % ${QUARTERS_A_DAY}`)} FROM taken`;

const DUE = `
  SELECT slot FROM ${inEachSlot('SELECT slot, period FROM clicks.quarters WHERE slot = number ORDER BY period LIMIT 1')}
  WHERE period < $1`;

// Counted back from the newest batch, so that workers that were stopped for long forget nothing.
const FORGET_BATCHES = `
  DELETE FROM clicks.batches WHERE id IN (
    SELECT id FROM clicks.batches
    WHERE made_at < least((SELECT max(made_at) FROM clicks.batches), now()) - interval '7 days' LIMIT 10000)`;

/** Compacts old quarter-hour rows into one for each UTC day, which still has the count of every quarter. */
@Injectable()
export class Compactor {
  readonly job = new BackgroundJob('Compacting clicks', 60_000, (signal) => this.compact(signal));

  constructor(
    private readonly database: ClicksDatabase,
    private readonly rollups: Rollups,
  ) {}

  private async compact(signal: AbortSignal): Promise<void> {
    await this.database.query(FORGET_BATCHES);
    const before = (Math.floor(Date.now() / QUARTER_MS / QUARTERS_A_DAY) - DETAILED_DAYS) * QUARTERS_A_DAY;
    for (const { slot } of await this.database.query<{ slot: number }>(DUE, [before])) {
      while (
        !signal.aborted &&
        (await this.rollups.move(slot, 'clicks.days', (transaction) =>
          transaction.query(TAKE, [slot, before]),
        ))
      );
    }
  }
}
