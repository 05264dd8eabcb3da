import { columnsOf, type Database, type Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { accountSuspended, type AccountRecord } from './account-record.js';

type Usage = Pick<
  AccountRecord,
  'id' | 'suspended' | 'max_links' | 'max_bytes' | 'link_count' | 'stored_bytes'
>;

// In the order of their ids, so that two transactions never wait for each other.
const READ = `
  SELECT id, suspended, max_links, max_bytes, link_count, stored_bytes FROM links.accounts WHERE id = ANY($1) ORDER BY id`;

const SAVE = `
  UPDATE links.accounts SET link_count = usage.link_count, stored_bytes = usage.stored_bytes
  FROM unnest($1::integer[], $2::bigint[], $3::bigint[]) AS usage (id, link_count, stored_bytes)
  WHERE accounts.id = usage.id AND accounts.id = ANY($1)`;

/** Some accounts' usage against their quotas, for the length of a transaction. */
export class Quotas {
  private readonly accounts: Map<number, Usage>;

  private constructor(accounts: Usage[]) {
    this.accounts = new Map(accounts.map((account) => [account.id, account]));
  }

  /** Every write to an account's links begins with this, so they take turns and its quota is exact. */
  static async lock(transaction: Session, accountIds: number[]): Promise<Quotas> {
    return new Quotas(
      await transaction.query<Usage>(`${READ} FOR NO KEY UPDATE`, [[...new Set(accountIds)]]),
    );
  }

  /** For a rehearsal, which is never saved. */
  static async read(session: Session, accountIds: number[]): Promise<Quotas> {
    return new Quotas(await session.query<Usage>(READ, [[...new Set(accountIds)]]));
  }

  /** Adds to an account's usage, or returns why not. Shrinking is always allowed. */
  charge(accountId: number, links: number, bytes: number): Refusal | undefined {
    const account = this.accounts.get(accountId)!;
    if (links > 0 && account.suspended) return accountSuspended();
    if (links > 0 && account.link_count + links > (account.max_links ?? Infinity))
      return exceeded(`${account.max_links} links`);
    if (bytes > 0 && account.stored_bytes + bytes > (account.max_bytes ?? Infinity)) {
      return exceeded(`${account.max_bytes} stored bytes`);
    }
    account.link_count += links;
    account.stored_bytes += bytes;
    return undefined;
  }

  save(transaction: Session): void {
    transaction.send(SAVE, columnsOf([...this.accounts.values()], 'id', 'link_count', 'stored_bytes'));
  }
}

/** Returns once every write to links that had begun has ended. */
export async function waitForWriters(database: Database): Promise<void> {
  await database.query('SELECT count(*) FROM (SELECT FROM links.accounts ORDER BY id FOR SHARE) AS locked');
}

function exceeded(quota: string): Refusal {
  return new Refusal('forbidden', 'quota_exceeded', `This would take the account past its quota of ${quota}`);
}
