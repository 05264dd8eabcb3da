import { LinksDatabase, type Session } from '@keywell/database';
import { Refusal, type RefusalKind } from '@keywell/errors';
import { BackgroundJob, BackgroundService } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import type { Link } from '../link-schemas.js';
import type { Order, Outcome } from './order.js';

const LIFETIME = `interval '24 hours'`;
const PRUNE_ROWS = 2_000;

const FIND = `
  SELECT receipt.* FROM unnest($1::integer[], $2::text[]) AS wanted (account_id, key), LATERAL
    (SELECT account_id, key, request_hash, reply FROM links.receipts
     WHERE account_id = wanted.account_id AND key = wanted.key AND created_at > now() - ${LIFETIME} LIMIT 1) AS receipt`;

// The conflict is with an expired receipt that has not been pruned yet.
const SAVE = `
  INSERT INTO links.receipts (account_id, key, request_hash, reply)
  SELECT account_id, key, request_hash, reply FROM json_populate_recordset(NULL::links.receipts, $1)
  ON CONFLICT (account_id, key) DO UPDATE
    SET request_hash = excluded.request_hash, reply = excluded.reply, created_at = excluded.created_at`;

const PRUNE = `
  DELETE FROM links.receipts WHERE created_at <= now() - ${LIFETIME} AND (account_id, key) IN
    (SELECT account_id, key FROM links.receipts WHERE created_at <= now() - ${LIFETIME} ORDER BY created_at LIMIT $1)
  RETURNING 1`;

interface Receipt {
  account_id: number;
  key: string;
  request_hash: string;
  reply: (Link | { refusal: [RefusalKind, code: string, message: string] })[];
}

/** The replies that some orders' idempotency keys have had, and those that they get in this transaction. */
export class Receipts {
  private readonly byKey: Map<string, Receipt>;
  private readonly issued: Receipt[] = [];

  private constructor(found: Receipt[]) {
    this.byKey = new Map(found.map((receipt) => [`${receipt.account_id} ${receipt.key}`, receipt]));
  }

  static async find(session: Session, orders: Order[]): Promise<Receipts> {
    const keyed = orders.filter(({ receipt }) => receipt);
    if (keyed.length === 0) return new Receipts([]);
    return new Receipts(
      await session.query<Receipt>(FIND, [
        keyed.map(({ accountId }) => accountId),
        keyed.map(({ receipt }) => receipt!.key),
      ]),
    );
  }

  /** What to answer if the order's key was used before. */
  answer({ accountId, receipt }: Order): Outcome[] | Refusal | undefined {
    const earlier = receipt && this.byKey.get(`${accountId} ${receipt.key}`);
    if (!earlier) return undefined;
    if (earlier.request_hash !== receipt.requestHash) {
      return new Refusal(
        'mismatch',
        'idempotency_key_reused',
        'This Idempotency-Key was used with another body',
      );
    }
    return earlier.reply.map((outcome) => ('refusal' in outcome ? new Refusal(...outcome.refusal) : outcome));
  }

  /** An order that came to nothing leaves its key free, so that it can be corrected and sent again. */
  issue({ accountId, receipt }: Order, outcomes: Outcome[]): void {
    if (!receipt || outcomes.every((outcome) => outcome instanceof Refusal)) return;
    const reply = outcomes.map((outcome): Receipt['reply'][number] =>
      outcome instanceof Refusal
        ? { refusal: [outcome.kind, outcome.code, outcome.message.toWellFormed().replaceAll('\0', '')] }
        : outcome,
    );
    const issued = { account_id: accountId, key: receipt.key, request_hash: receipt.requestHash, reply };
    this.byKey.set(`${accountId} ${receipt.key}`, issued);
    this.issued.push(issued);
  }

  save(transaction: Session): void {
    if (this.issued.length > 0) transaction.send(SAVE, [JSON.stringify(this.issued)]);
  }
}

@Injectable()
export class ReceiptPruner extends BackgroundService {
  protected readonly job = new BackgroundJob('Pruning idempotency keys', 60_000, async (signal) => {
    while (!signal.aborted && (await this.database.query(PRUNE, [PRUNE_ROWS])).length === PRUNE_ROWS);
  });

  constructor(private readonly database: LinksDatabase) {
    super();
  }
}
