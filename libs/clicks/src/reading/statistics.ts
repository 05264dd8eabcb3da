import { ClicksDatabase } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import { ClickThread } from '../click-thread.js';
import { accountSubject, QUARTERS_A_DAY, slotOf } from '../lines.js';
import { clicksByLink, OF_LINK } from '../slot-sql.js';
import { asLines } from '../storing/rollups.js';
import { entry, KINDS, SEPARATOR } from '../tally.js';
import { rangeOf, type Range } from './range.js';
import type { Stats, StatsQuery, Top } from './stats-schemas.js';
import { mostClicked, type Summary } from './summary.js';

// One statement, so that a fold or compaction that commits meanwhile is seen whole or not at all.
const READ = `
  SELECT concat_ws(E'\\n',
    (SELECT ${asLines()} FROM
      (SELECT * FROM clicks.days WHERE slot = $1 AND subject = $2 AND period > $3::integer - ${QUARTERS_A_DAY} AND period < $4
       UNION ALL
       SELECT * FROM clicks.quarters WHERE slot = $1 AND subject = $2 AND period >= $3 AND period < $4) AS rollups),
    (SELECT string_agg(line, E'\\n') FROM clicks.log, string_to_table(lines, E'\\n') AS line
     WHERE slot = $1 AND starts_with(line, $2 || E'\\t'))) AS lines`;

// The people's clicks of a row that lies wholly in the range are in a column. Otherwise its tally is read.
const inRange = (quarters: number): string => `
  CASE WHEN $5 = '${KINDS.quarter}' AND period >= $3 AND period + ${quarters} <= $4 THEN clicks ELSE
    (SELECT sum(coalesce(nullif(found[1], '')::bigint, 1))
     FROM regexp_matches(tally, '(?:^|${SEPARATOR})(\\d*)' || $5 || '(\\d+)', 'g') AS found
     WHERE period - period % ${QUARTERS_A_DAY} + found[2]::integer BETWEEN $3 AND $4 - 1) END`;

const COUNT = clicksByLink(
  `SELECT sum(${inRange(QUARTERS_A_DAY)}) AS clicks FROM clicks.days
   WHERE ${OF_LINK} AND period > $3::integer - ${QUARTERS_A_DAY} AND period < $4::integer`,
  `SELECT sum(${inRange(1)}) AS clicks FROM clicks.quarters WHERE ${OF_LINK} AND period >= $3 AND period < $4`,
);

export interface Report {
  stats: Stats;
  /** Named by their keys. */
  topLinks: Top;
}

/** A subject's statistics are its rollups, and what its slot's log has yet to fold. */
@Injectable()
export class Statistics {
  constructor(
    private readonly database: ClicksDatabase,
    private readonly thread: ClickThread,
  ) {}

  async ofLink(linkKey: string, query: StatsQuery): Promise<Stats> {
    return (await this.summarize(linkKey, rangeOf(query), query)).stats;
  }

  async ofAccount(accountId: number, query: StatsQuery): Promise<Report> {
    const range = rangeOf(query);
    const { stats, linkCandidates } = await this.summarize(accountSubject(accountId), range, query);
    // A candidate's own rows have its exact count.
    const links = linkCandidates.map(({ name }) => name);
    const kind = entry(KINDS.quarter, '', query.bots);
    const counted = await this.database.query<Top[number]>(COUNT, [
      links.map(slotOf),
      links,
      range.from,
      range.to,
      kind,
    ]);
    return { stats, topLinks: mostClicked(counted, query.top) };
  }

  private async summarize(subject: string, range: Range, query: StatsQuery): Promise<Summary> {
    const [found] = await this.database.query<{ lines: string }>(READ, [
      slotOf(subject),
      subject,
      range.from,
      range.to,
    ]);
    return this.thread.run('summarize', found!.lines, range, query);
  }
}
