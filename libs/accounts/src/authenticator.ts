import { hashToken, Tokens } from '@keywell/config';
import { LinksDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { recentReads } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { AccountRecord } from './account-record.js';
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
  /** Secrets that have worked here. They still do from an address that someone else is guessing from. */
  private readonly familiar = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    private readonly database: LinksDatabase,
    private readonly limits: RateLimits,
    tokens: Tokens,
  ) {
    this.adminHash = hashToken(tokens.admin);
  }

  /** The admin token needs no database and is under no limit, so that nobody can lock the admin out. */
  authenticate(token: string, ip: string): Caller | Promise<Caller> {
    const tokenHash = hashToken(token);
    return tokenHash === this.adminHash ? ADMIN : this.guarded(tokenHash, ip, () => this.withKey(tokenHash));
  }

  /** Runs the look-up of a secret under the limit on failed sign-ins. */
  async guarded(secretHash: string, ip: string, lookUp: () => Promise<Caller>): Promise<Caller> {
    const isFamiliar = this.familiar.get(secretHash);
    if (!isFamiliar) await this.limits.checkSignIn(ip);
    try {
      const caller = await lookUp();
      if (!isFamiliar) this.familiar.set(secretHash, true);
      return caller;
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'unauthenticated') {
        this.familiar.delete(secretHash);
        await this.limits.countFailedSignIn(ip);
      }
      throw error;
    }
  }

  withKey(tokenHash: string): Promise<Caller> {
    return this.recent.forceFetch(tokenHash);
  }

  /** Puts a change to a key or account in force on this instance at once. */
  forget(): void {
    this.recent.clear();
  }

  private async find(tokenHash: string): Promise<Caller> {
    const [key] = await this.database.query<ApiKeyRecord & AccountRecord>(FIND_KEY, [tokenHash]);
    if (!key) throw new Refusal('unauthenticated', 'token_invalid', 'The token is unknown or was revoked');
    return {
      accountId: key.account_id,
      actor: `${key.name} (key ${key.id})`,
      isAdmin: false,
      readOnly: key.read_only,
      suspended: key.suspended,
      keyId: key.id,
      requestsPerMinute: key.requests_per_minute,
    };
  }
}
