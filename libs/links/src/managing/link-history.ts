import type { Caller } from '@keywell/accounts';
import { LinksDatabase } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import type { History, HistoryQuery } from '../link-schemas.js';
import { LinkFinder } from './link-finder.js';

const CHANGES = `
  SELECT version, actor, changed_at, before, after FROM links.link_changes
  WHERE code = $1 AND domain_id = $2 AND version < $3 ORDER BY version DESC LIMIT $4`;

type Change = History['changes'][number];

@Injectable()
export class LinkHistory {
  constructor(
    private readonly database: LinksDatabase,
    private readonly finder: LinkFinder,
  ) {}

  /** Newest first. Creation has no row in the log: the link itself says who and when. */
  async of(caller: Caller, code: string, { domain, limit, cursor }: HistoryQuery): Promise<History> {
    const link = await this.finder.owned(caller, { code, domain });
    const rows = await this.database.query<Omit<Change, 'changed_at' | 'action'> & { changed_at: Date }>(
      CHANGES,
      [link.code, link.domain_id, cursor ?? link.version + 1, limit],
    );
    const changes = rows.map((row): Change => ({
      ...row,
      action: row.after.purged ? 'purged' : row.after.deleted_at ? 'deleted' : 'edited',
      changed_at: row.changed_at.toISOString(),
    }));
    if (changes.length === limit) return { changes, next_cursor: String(changes.at(-1)!.version) };
    const changed_at = link.created_at.toISOString();
    changes.push({
      version: 1,
      actor: link.created_by,
      changed_at,
      before: {},
      after: {},
      action: 'created',
    });
    return { changes, next_cursor: null };
  }
}
