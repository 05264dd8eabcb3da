import { Batcher } from '@keywell/scheduling';
import type { AliasClaims } from './alias-claims.js';
import type { KeySources } from './key-sources.js';
import type { LinkWriter } from './link-writer.js';
import { draftsOf, type Order, type Outcome } from './order.js';

/** More would be faster, but hold up the redirects on this thread and the account's other writes. */
const LINKS_PER_COMMIT = 1_000;

interface Waiting {
  order: Order;
  /** Settles when each of its links has a code or a refusal. */
  coded: Promise<void>;
}

/** Stores one import's orders in turn. The KGS works on the later ones while the first are written. */
export class ImportQueue {
  private readonly batcher = new Batcher<Waiting, Outcome[]>((waiting) => this.write(waiting), {
    maxWeight: LINKS_PER_COMMIT,
    weigh: ({ order }) => order.items.length,
  });
  private written = Promise.resolve<Outcome[][]>([]);

  constructor(
    private readonly keys: KeySources,
    private readonly aliases: AliasClaims,
    private readonly writer: LinkWriter,
  ) {}

  add(order: Order): Promise<Outcome[]> {
    const coded = this.keys.assign(draftsOf([order])).then(() => this.aliases.claim(order));
    // It is awaited in its turn, and must not count as unhandled before that.
    coded.catch(() => undefined);
    return this.batcher.add({ order, coded });
  }

  // Nothing is stored after a failure, or a later row could take the code of an earlier one.
  private write(waiting: Waiting[]): Promise<Outcome[][]> {
    this.written = Promise.all([this.written, ...waiting.map(({ coded }) => coded)]).then(() =>
      Promise.all(waiting.map(({ order }) => this.writer.write(order))),
    );
    return this.written;
  }
}
