import { ClicksDatabase } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import { QUARTER_MS, QUARTERS_A_DAY, slotOf, SLOTS } from '../lines.js';

const WANTED = 'unnest($1::smallint[], $2::text[]) WITH ORDINALITY AS wanted (shard, link, place)';
const OF_LINK = 'slot = shard AND subject = link';

const TOTALS = `
  SELECT (coalesce((SELECT clicks FROM clicks.totals WHERE ${OF_LINK}), 0)
        + coalesce((SELECT sum(clicks) FROM clicks.quarters WHERE ${OF_LINK}), 0))::bigint AS clicks
  FROM ${WANTED} ORDER BY place`;

const CLICKED_SINCE = `
  SELECT EXISTS (SELECT FROM clicks.quarters WHERE ${OF_LINK} AND period >= $3 AND clicks > 0)
      OR EXISTS (SELECT FROM clicks.days WHERE ${OF_LINK} AND period > $3 - ${QUARTERS_A_DAY} AND clicks > 0) AS clicked
  FROM ${WANTED} ORDER BY place`;

// Bounded by reading only each slot's newest rows.
const BUSIEST = `
  SELECT subject FROM generate_series(0, ${SLOTS - 1}) AS number, LATERAL
    (SELECT subject, clicks FROM clicks.quarters WHERE slot = number ORDER BY period DESC LIMIT 3000) AS recent
  WHERE subject NOT LIKE '@%' GROUP BY subject ORDER BY sum(clicks) DESC LIMIT $1`;

/** People's clicks on many links at once, as of the last fold. Links are named by their keys. */
@Injectable()
export class ClickTotals {
  constructor(private readonly database: ClicksDatabase) {}

  async of(links: string[]): Promise<number[]> {
    const rows = await this.database.query<{ clicks: number }>(TOTALS, [links.map(slotOf), links]);
    return rows.map(({ clicks }) => clicks);
  }

  async clickedSince(links: string[], time: Date): Promise<boolean[]> {
    const since = Math.floor(time.getTime() / QUARTER_MS);
    const rows = await this.database.query<{ clicked: boolean }>(CLICKED_SINCE, [
      links.map(slotOf),
      links,
      since,
    ]);
    return rows.map(({ clicked }) => clicked);
  }

  /** The links with the most clicks lately. */
  async busiest(count: number): Promise<string[]> {
    return (await this.database.query<{ subject: string }>(BUSIEST, [count])).map(({ subject }) => subject);
  }
}
