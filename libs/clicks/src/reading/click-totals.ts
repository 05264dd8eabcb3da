import { ClicksDatabase } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import { QUARTER_MS, QUARTERS_A_DAY, slotOf } from '../lines.js';
import { clicksByLink, inEachSlot, OF_LINK } from '../slot-sql.js';
import type { Top } from './stats-schemas.js';

const TOTALS = clicksByLink(
  `SELECT clicks FROM clicks.totals WHERE ${OF_LINK} LIMIT 1`,
  `SELECT sum(clicks) AS clicks FROM clicks.quarters WHERE ${OF_LINK}`,
);

const CLICKED_SINCE = clicksByLink(
  `SELECT clicks FROM clicks.days WHERE ${OF_LINK} AND period > $3 - ${QUARTERS_A_DAY} AND clicks > 0 LIMIT 1`,
  `SELECT clicks FROM clicks.quarters WHERE ${OF_LINK} AND period >= $3 AND clicks > 0 LIMIT 1`,
);

// Bounded by reading only each slot's newest rows.
const BUSIEST = `
  SELECT subject FROM ${inEachSlot('SELECT subject, clicks FROM clicks.quarters WHERE slot = number ORDER BY period DESC LIMIT 3000')}
  WHERE subject NOT LIKE '@%' GROUP BY subject ORDER BY sum(clicks) DESC LIMIT $1`;

/** People's clicks on many links at once, as of the last fold. Links are named by their keys. */
@Injectable()
export class ClickTotals {
  constructor(private readonly database: ClicksDatabase) {}

  of(links: string[]): Promise<number[]> {
    return this.count(TOTALS, links);
  }

  async clickedSince(links: string[], time: Date): Promise<boolean[]> {
    const since = Math.floor(time.getTime() / QUARTER_MS);
    return (await this.count(CLICKED_SINCE, links, since)).map((clicks) => clicks > 0);
  }

  /** The links with the most clicks lately. */
  async busiest(count: number): Promise<string[]> {
    const rows = await this.database.transaction((transaction) => {
      // The planner overrates this, and compiling it would take longer than running it.
      transaction.send('SET LOCAL jit = off');
      return transaction.query<{ subject: string }>(BUSIEST, [count]);
    });
    return rows.map(({ subject }) => subject);
  }

  private async count(sql: string, links: string[], ...more: unknown[]): Promise<number[]> {
    const unique = [...new Set(links)];
    const rows = await this.database.query<Top[number]>(sql, [unique.map(slotOf), unique, ...more]);
    const counts = new Map(rows.map(({ name, clicks }) => [name, clicks]));
    return links.map((link) => counts.get(link) ?? 0);
  }
}
