import { hashToken, Tokens } from '@keywell/config';
import { LinksDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { recentReads } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { accountSuspended, type AccountRecord } from './account-record.js';
import type { ApiKeyRecord } from './api-key-record.js';
import { ADMIN, type Caller } from './caller.js';
import { RateLimits } from './rate-limits.js';

const FIND_KEY = `
  SELECT api_keys.*, suspended, requests_per_minute FROM links.api_keys JOIN links.accounts ON accounts.id = account_id
  WHERE token_hash = $1 AND revoked_at IS NULL`;

/** Turns a token into a caller. */
@Injectable()
export class Authenticator {
  private readonly adminHash: string;
  private readonly recent = recentReads((tokenHash) => this.find(tokenHash));
  /** Keys that have worked here. They still do from an address that someone else is guessing from. */
  private readonly familiar = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    private readonly database: LinksDatabase,
    private readonly limits: RateLimits,
    tokens: Tokens,
  ) {
    this.adminHash = hashToken(tokens.admin);
  }

  async authenticate(token: string, ip: string): Promise<Caller> {
    const tokenHash = hashToken(token);
    if (tokenHash === this.adminHash) return ADMIN;
    if (!this.familiar.has(tokenHash)) await this.limits.checkSignIn(ip);
    try {
      return await this.recent.forceFetch(tokenHash);
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'unauthenticated')
        await this.limits.countFailedSignIn(ip);
      throw error;
    }
  }

  /** Puts a change to a key or account in force on this instance at once. */
  forget(): void {
    this.recent.clear();
  }

  private async find(tokenHash: string): Promise<Caller> {
    const [key] = await this.database.query<ApiKeyRecord & AccountRecord>(FIND_KEY, [tokenHash]);
    if (!key) {
      this.familiar.delete(tokenHash);
      throw new Refusal('unauthenticated', 'token_invalid', 'The token is unknown or was revoked');
    }
    if (key.suspended) throw accountSuspended();
    this.familiar.set(tokenHash, true);
    return {
      accountId: key.account_id,
      actor: `${key.name} (key ${key.id})`,
      isAdmin: false,
      readOnly: key.read_only,
      requestsPerMinute: key.requests_per_minute,
    };
  }
}
