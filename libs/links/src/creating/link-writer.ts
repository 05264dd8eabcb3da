import { Quotas } from '@keywell/accounts';
import { isUniqueViolation, LinksDatabase, type Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Batcher } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { keyOf } from '../link-record.js';
import { findLinks } from '../link-sql.js';
import { LinkStore } from '../link-store.js';
import { LinkViews } from '../link-views.js';
import { LinkCache } from '../redirecting/link-cache.js';
import { Admission } from './admission.js';
import { KeySources } from './key-sources.js';
import { draftsOf, isDraft, ORDER_LIMITS, type Order, type Outcome } from './order.js';
import { Receipts } from './receipts.js';

const MAX_TRIES = 5;

/** Stores orders. Those that arrive together share one transaction, and so one write to disk. */
@Injectable()
export class LinkWriter {
  private readonly batcher = new Batcher<Order, Outcome[]>(
    (orders) => this.writeTogether(orders),
    ORDER_LIMITS,
  );

  constructor(
    private readonly database: LinksDatabase,
    private readonly store: LinkStore,
    private readonly views: LinkViews,
    private readonly cache: LinkCache,
    private readonly keys: KeySources,
  ) {}

  write(order: Order): Promise<Outcome[]> {
    return this.batcher.add(order);
  }

  private async writeTogether(orders: Order[]): Promise<(Outcome[] | Refusal)[]> {
    for (let tries = 1; ; tries++) {
      try {
        const outcomes = await this.database.transaction((transaction) => this.commit(transaction, orders), {
          beginsWithReads: true,
        });
        this.cache.evict(draftsOf(orders).map(({ link }) => link));
        return outcomes;
      } catch (error) {
        // Only this is a certain rollback that another try can mend.
        if (!isUniqueViolation(error) || tries === MAX_TRIES) throw error;
        await this.replaceUsedKeys(orders);
      }
    }
  }

  private async commit(transaction: Session, orders: Order[]): Promise<(Outcome[] | Refusal)[]> {
    // One round trip, in which the reads come after the locks.
    const locked = Quotas.lock(
      transaction,
      orders.map(({ accountId }) => accountId),
    );
    const [quotas, receipts, admission] = await Promise.all([
      locked,
      Receipts.find(transaction, orders),
      Admission.prepare(transaction, locked, draftsOf(orders)),
    ]);

    const answers = orders.map((order) => {
      const earlier = receipts.answer(order);
      if (earlier) return earlier;
      const outcomes = order.items.map((item) => {
        const decision = isDraft(item) ? admission.decide(item) : item;
        return decision instanceof Refusal
          ? decision
          : this.views.of(decision, isDraft(item) && item.isNew ? 0 : null);
      });
      receipts.issue(order, outcomes);
      return outcomes;
    });

    if (admission.admitted.length > 0) {
      this.store.insert(transaction, admission.admitted);
      quotas.save(transaction);
    }
    receipts.save(transaction);
    return answers;
  }

  /** A key is new to its pool, but an imported link or one from another pool may have the same code. */
  private async replaceUsedKeys(orders: Order[]): Promise<void> {
    const drafts = draftsOf(orders);
    const used = new Set(drafts.filter(({ isAlias }) => isAlias).map(({ link }) => keyOf(link)));
    let unchecked = drafts.filter(({ isAlias }) => !isAlias);
    while (unchecked.length > 0) {
      const keys = unchecked.map(({ link }) => link);
      for (const link of await this.database.session((session) => findLinks(session, keys)))
        used.add(keyOf(link));
      unchecked = unchecked.filter(({ link }) => used.has(keyOf(link)));
      await this.keys.assign(unchecked);
    }
  }
}
