import { setTimeout as sleep } from 'node:timers/promises';
import { ClicksDatabase } from '@keywell/database';
import { BackgroundJob } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { reportBacklog } from '../metrics.js';
import { Rollups } from './rollups.js';

/** The longer a slot waits, the more clicks share each row that it writes. */
const WAIT_MS = 14_000;
/** Folds are spread out while clicks keep coming, unless they are getting late. */
const REST_MS = 150;
const LATE_MS = 22_000;
/** With no batch for this long the load has ended, and everything is folded at once. */
const QUIET_MS = 1_000;
const FOLD_BYTES = 1_000_000;

const SURVEY = `
  SELECT slot, extract(epoch FROM now() - min(logged_at))::float * 1000 AS oldest_ms,
         extract(epoch FROM now() - max(logged_at))::float * 1000 AS newest_ms, sum(octet_length(lines)) AS bytes
  FROM clicks.log GROUP BY slot ORDER BY oldest_ms DESC`;

const TAKE = `
  WITH oldest AS (SELECT id, octet_length(lines) AS size FROM clicks.log WHERE slot = $1 ORDER BY id LIMIT 1000),
  taken AS (
    DELETE FROM clicks.log WHERE slot = $1 AND id = ANY(ARRAY(
      SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY id) - size AS before FROM oldest) AS sized WHERE before < ${FOLD_BYTES}))
    RETURNING lines)
  SELECT string_agg(lines, E'\\n') AS lines FROM taken`;

interface SlotState {
  slot: number;
  oldest_ms: number;
  newest_ms: number;
  bytes: number;
}

/** Folds the log into quarter-hour rows, a slot at a time. */
@Injectable()
export class Folder {
  readonly job = new BackgroundJob('Folding clicks', 250, (signal) => this.foldDue(signal));

  constructor(
    private readonly database: ClicksDatabase,
    private readonly rollups: Rollups,
  ) {}

  private async foldDue(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const slots = await this.database.query<SlotState>(SURVEY);
      reportBacklog(
        'log',
        slots.reduce((sum, { bytes }) => sum + bytes, 0),
        slots[0] && Date.now() - slots[0].oldest_ms,
      );
      const isHurried = slots.every(({ newest_ms }) => newest_ms > QUIET_MS) || slots[0]!.oldest_ms > LATE_MS;
      let folded = 0;
      for (const { slot, oldest_ms } of slots) {
        if (signal.aborted || (!isHurried && oldest_ms < WAIT_MS) || folded === 4) break;
        if (
          !(await this.rollups.move(slot, 'clicks.quarters', (transaction) =>
            transaction.query(TAKE, [slot]),
          ))
        )
          continue;
        folded++;
        if (!isHurried) await sleep(REST_MS);
      }
      if (folded === 0) return;
    }
  }
}
