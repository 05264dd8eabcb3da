import { hashToken, newToken } from '@keywell/config';
import { LinksDatabase, type Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { IsNull, type FindOptionsWhere } from 'typeorm';
import { accountNotFound } from './account-record.js';
import type { ApiKey, CreatedApiKey, NewApiKey } from './account-schemas.js';
import { ApiKeyRecord } from './api-key-record.js';
import { Authenticator } from './authenticator.js';
import { scopeOf, type Caller } from './caller.js';

const MAX_KEYS = 100;

@Injectable()
export class ApiKeys {
  constructor(
    private readonly database: LinksDatabase,
    private readonly authenticator: Authenticator,
  ) {}

  async create(caller: Caller, { account_id = caller.accountId, ...key }: NewApiKey): Promise<CreatedApiKey> {
    scopeOf(caller, account_id);
    return this.database.transaction(async (transaction) => {
      const [account] = await transaction.query(
        'SELECT 1 FROM links.accounts WHERE id = $1 FOR NO KEY UPDATE',
        [account_id],
      );
      if (!account) throw accountNotFound(account_id);
      if ((await transaction.repository(ApiKeyRecord).countBy(liveKeysOf(account_id))) >= MAX_KEYS) {
        throw new Refusal(
          'forbidden',
          'too_many_keys',
          `An account can have ${MAX_KEYS} API keys. Revoke one first`,
        );
      }
      return issueKey(transaction, { account_id, ...key });
    });
  }

  async list(caller: Caller, accountId = caller.accountId): Promise<ApiKey[]> {
    const where = liveKeysOf(scopeOf(caller, accountId));
    const keys = await this.database.session((session) =>
      session.repository(ApiKeyRecord).find({ where, order: { id: 'ASC' } }),
    );
    return keys.map(describe);
  }

  async revoke(caller: Caller, id: number): Promise<void> {
    const { affected } = await this.database.transaction((transaction) =>
      transaction
        .repository(ApiKeyRecord)
        .update({ id, ...liveKeysOf(scopeOf(caller)) }, { revoked_at: new Date() }),
    );
    if (affected === 0) throw new Refusal('not_found', 'api_key_not_found', `There is no API key ${id}`);
    this.authenticator.forget();
  }
}

export async function issueKey(transaction: Session, key: Required<NewApiKey>): Promise<CreatedApiKey> {
  const api_key = `kw_${newToken()}`;
  const keys = transaction.repository(ApiKeyRecord);
  // Inserting fills in the id.
  const record = keys.create({ ...key, token_hash: hashToken(api_key), created_at: new Date() });
  await keys.insert(record);
  return { ...describe(record), api_key };
}

function liveKeysOf(scope: number | 'all'): FindOptionsWhere<ApiKeyRecord> {
  return scope === 'all' ? { revoked_at: IsNull() } : { revoked_at: IsNull(), account_id: scope };
}

function describe({ id, account_id, name, read_only, created_at }: ApiKeyRecord): ApiKey {
  return { id, account_id, name, read_only, created_at: created_at.toISOString() };
}
