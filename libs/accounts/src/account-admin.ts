import { LinksDatabase, type Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { accountNotFound, AccountRecord, ADMIN_ACCOUNT } from './account-record.js';
import type {
  Account,
  AccountPage,
  AccountPatch,
  AccountQuery,
  CreatedAccount,
  Me,
  NewAccount,
} from './account-schemas.js';
import { issueKey } from './api-keys.js';
import { Authenticator } from './authenticator.js';
import type { Caller } from './caller.js';

const DEFAULTS = { suspended: false, requests_per_minute: 100, link_count: 0, stored_bytes: 0 };

@Injectable()
export class AccountAdmin {
  constructor(
    private readonly database: LinksDatabase,
    private readonly authenticator: Authenticator,
  ) {}

  create(request: NewAccount): Promise<CreatedAccount> {
    return this.database.transaction(async (transaction) => {
      const accounts = transaction.repository(AccountRecord);
      const account = accounts.create({ ...DEFAULTS, ...request, created_at: new Date() });
      await accounts.insert(account);
      const { api_key } = await issueKey(transaction, {
        account_id: account.id,
        name: 'first',
        read_only: false,
      });
      return { ...(await read(transaction, account.id)), api_key };
    });
  }

  async describeCaller(caller: Caller): Promise<Me> {
    return { ...(await this.get(caller.accountId)), admin: caller.isAdmin, read_only: caller.readOnly };
  }

  get(id: number): Promise<Account> {
    return this.database.session((session) => read(session, id));
  }

  async list({ limit, cursor = 0 }: AccountQuery): Promise<AccountPage> {
    const found = await this.database.session((session) =>
      session
        .repository(AccountRecord)
        .find({ where: { id: MoreThan(cursor) }, order: { id: 'ASC' }, take: limit + 1 }),
    );
    const accounts = found.slice(0, limit).map(describe);
    return { accounts, next_cursor: found.length > limit ? String(accounts.at(-1)!.id) : null };
  }

  async update(id: number, patch: AccountPatch): Promise<Account> {
    if (id === ADMIN_ACCOUNT && patch.suspended) {
      throw new Refusal('invalid', 'invalid_request', "suspended: the admin's account can't be suspended");
    }
    const account = await this.database.transaction(async (transaction) => {
      if (Object.keys(patch).length > 0) await transaction.repository(AccountRecord).update({ id }, patch);
      return read(transaction, id);
    });
    this.authenticator.forget();
    return account;
  }
}

async function read(session: Session, id: number): Promise<Account> {
  const account = await session.repository(AccountRecord).findOneBy({ id });
  if (!account) throw accountNotFound(id);
  return describe(account);
}

function describe({ created_at, ...account }: AccountRecord): Account {
  return { ...account, created_at: created_at.toISOString() };
}
