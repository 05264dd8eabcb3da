import { setTimeout as sleep } from 'node:timers/promises';
import { LinksDatabase } from '@keywell/database';
import { BackgroundJob, BackgroundService, within } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { linkOf, searchLine } from '../link-sql.js';

const STEP_LINKS = 250;
/** While links keep arriving, indexing rests this many times as long as it works. */
const REST_FACTOR = 9;

const STEP = `
  WITH oldest AS (SELECT id, cardinality(codes) AS size FROM links.search_backlog WHERE id > $1 ORDER BY id LIMIT 100),
  taken AS (
    DELETE FROM links.search_backlog WHERE id = ANY(ARRAY(
      SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY id) - size AS before FROM oldest) AS sized WHERE before < ${STEP_LINKS}))
    RETURNING id, codes, domain_ids, versions),
  waiting AS (
    SELECT code, domain_id, max(version) AS version
    FROM taken, unnest(codes, domain_ids, versions) AS queued (code, domain_id, version) GROUP BY code, domain_id),
  current AS (SELECT link.* FROM waiting, ${linkOf('waiting')} AS link WHERE link.version >= waiting.version),
  removed AS (
    DELETE FROM links.search_index WHERE code = ANY(ARRAY(SELECT code FROM current WHERE archived))
      AND (code, domain_id) IN (SELECT code, domain_id FROM current WHERE archived)),
  indexed AS (
    INSERT INTO links.search_index (code, domain_id, account_id, created_at, line)
    SELECT link.code, link.domain_id, account_id, created_at, lower(${searchLine('link')})
    FROM current AS link WHERE archived IS NULL
    ON CONFLICT (code, domain_id) DO UPDATE SET line = excluded.line)
  SELECT max(id) AS reached, (SELECT max(id) FROM links.search_backlog) AS newest,
         (SELECT count(*) FROM waiting) - (SELECT count(*) FROM current) AS unseen
  FROM taken`;

interface Step {
  reached: number;
  newest: number;
  unseen: number;
}

/**
 * Moves links from the search backlog into the trigram index. That costs six times what storing a link does,
 * so creates don't wait for it. A search reads the backlog too, and so is never behind.
 */
@Injectable()
export class SearchIndexer extends BackgroundService {
  protected readonly job = new BackgroundJob('Indexing links for search', 1_000, (signal) =>
    this.drain(signal),
  );

  constructor(private readonly database: LinksDatabase) {
    super();
    const backlog: Gauge = new Gauge({
      name: 'keywell_search_backlog_links',
      help: 'Links that wait to be indexed for search',
      // A silent database would otherwise hold up every metric, just when they are needed.
      collect: async () => backlog.set(await within(1_000, this.backlog()).catch(() => NaN)),
    });
  }

  private async backlog(): Promise<number> {
    const sql = 'SELECT coalesce(sum(cardinality(domain_ids)), 0) AS links FROM links.search_backlog';
    return (await this.database.query<{ links: number }>(sql))[0]!.links;
  }

  private async drain(signal: AbortSignal): Promise<void> {
    let last = { reached: 0, newest: 0 };
    let grewAt = 0;
    while (!signal.aborted) {
      const start = performance.now();
      const step = await this.step(last.reached);
      if (!step?.reached) return;
      if (step.newest > last.newest) grewAt = start;
      last = step;
      if (start - grewAt < 1_000) await sleep(Math.min((performance.now() - start) * REST_FACTOR, 1_000));
    }
  }

  private step(after: number): Promise<Step | undefined> {
    return this.database.transaction(async (transaction) => {
      // One instance at a time, or an older text could overwrite a newer one.
      const turn = await transaction.query(
        `SELECT 1 WHERE pg_try_advisory_xact_lock(hashtext('keywell search'))`,
      );
      if (turn.length === 0) return undefined;
      const [step] = await transaction.query<Step>(STEP, [after]);
      // On Citus a commit shows in the backlog a moment before it does in the shards.
      if (step!.unseen > 0)
        throw new Error(`${step!.unseen} links of the backlog are not in their shards yet`);
      return step;
    });
  }
}
