import type { Caller } from '@keywell/accounts';
import { LinksDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { couldBeCode } from '../alias.js';
import { Domains } from '../domains/domains.js';
import { LinkRecord } from '../link-record.js';
import type { Link } from '../link-schemas.js';
import { LinkViews } from '../link-views.js';

/** A link as a request names it. */
export interface LinkName {
  code: string;
  domain?: string;
}

@Injectable()
export class LinkFinder {
  constructor(
    private readonly database: LinksDatabase,
    private readonly domains: Domains,
    private readonly views: LinkViews,
  ) {}

  async get(caller: Caller, name: LinkName): Promise<Link> {
    const [link] = await this.views.ofStored([refuseDeleted(await this.owned(caller, name))]);
    return link!;
  }

  /** The caller's link, even if deleted. Another account's is as unknown as one that doesn't exist. */
  async owned(caller: Caller, { code, domain }: LinkName): Promise<LinkRecord> {
    await this.domains.learn([domain]);
    const key = { code: code.normalize('NFC'), domain_id: this.domains.named(domain).id };
    const link =
      couldBeCode(code) &&
      (await this.database.session((session) => session.repository(LinkRecord).findOneBy(key)));
    if (link && (caller.isAdmin || link.account_id === caller.accountId)) return link;
    throw new Refusal('not_found', 'link_not_found', `There is no link "${code}"`);
  }
}

export function refuseDeleted(link: LinkRecord): LinkRecord {
  if (link.deleted_at) throw new Refusal('gone', 'link_deleted', `The link "${link.code}" was deleted`);
  return link;
}
