import { blockedAmong } from '@keywell/abuse';
import { Quotas, type Caller } from '@keywell/accounts';
import type { Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { Domains } from '../domains/domains.js';
import { applyFields } from '../link-fields.js';
import { usageOf, type LinkRecord } from '../link-record.js';
import { blockedDestination } from '../link-refusals.js';
import type { Link, LinkPatch } from '../link-schemas.js';
import { lockLinks } from '../link-sql.js';
import { LinkStore } from '../link-store.js';
import { LinkViews } from '../link-views.js';
import { LinkFinder, refuseDeleted, type LinkName } from './link-finder.js';

@Injectable()
export class LinkEditor {
  constructor(
    private readonly finder: LinkFinder,
    private readonly store: LinkStore,
    private readonly views: LinkViews,
    private readonly domains: Domains,
  ) {}

  async edit(caller: Caller, name: LinkName, patch: LinkPatch): Promise<Link> {
    const links = await this.change(caller, name, async (transaction, before) => {
      if (refuseDeleted(before).takedown && !caller.isAdmin) {
        throw new Refusal(
          'forbidden',
          'link_taken_down',
          'This link was taken down, and only an admin can change it',
        );
      }
      const link: LinkRecord = Object.assign({}, before);
      applyFields(link, patch, this.domains);
      if (patch.archived !== undefined) link.archived = patch.archived || null;
      if (patch.disabled !== undefined) setDisabled(caller, link, patch.disabled);

      const redirected = link.long_url !== before.long_url || link.expired_url !== before.expired_url;
      if (redirected) link.reputation_waived = null;
      if (redirected || (before.takedown && !link.takedown)) {
        const blocked = blockedDestination(
          link,
          await blockedAmong(transaction, [link.host, link.expired_host]),
        );
        if (blocked) throw blocked;
      }
      return link;
    });
    return (await this.views.ofStored(links))[0]!;
  }

  /** Leaves a tombstone, so that the code answers 410 for good. */
  async delete(caller: Caller, name: LinkName): Promise<void> {
    await this.change(caller, name, (_transaction, link) =>
      Object.assign({}, link, { deleted_at: link.deleted_at ?? new Date() }),
    );
  }

  private async change(
    caller: Caller,
    name: LinkName,
    revise: (transaction: Session, link: LinkRecord) => LinkRecord | Promise<LinkRecord>,
  ): Promise<LinkRecord[]> {
    const found = await this.finder.owned(caller, name);
    return this.store.revise(caller.actor, async (transaction) => {
      const quotas = await Quotas.lock(transaction, [found.account_id]);
      const before = (await lockLinks(transaction, [found]))[0]!;
      const after = await revise(transaction, before);
      const [was, is] = [usageOf(before), usageOf(after)];
      const overQuota = quotas.charge(before.account_id, is.links - was.links, is.bytes - was.bytes);
      if (overQuota) throw overQuota;
      quotas.save(transaction);
      return [[before, after]];
    });
  }
}

/** The admin's switch is the takedown. Lifting one leaves the owner's switch as it was. */
function setDisabled({ isAdmin }: Caller, link: LinkRecord, disabled: boolean): void {
  if (!isAdmin || (!disabled && !link.takedown)) link.disabled = disabled;
  else if (disabled) link.takedown = 'admin';
  else {
    if (link.takedown === 'reputation') link.reputation_waived = true;
    link.takedown = null;
  }
}
