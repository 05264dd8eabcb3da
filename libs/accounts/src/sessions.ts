import { hashToken, newToken, Tokens } from '@keywell/config';
import { LinksDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { accountSuspended } from './account-record.js';
import type { SignIn } from './account-schemas.js';
import { Authenticator } from './authenticator.js';
import { ADMIN, type Caller } from './caller.js';

export const SESSION_SECONDS = 14 * 86_400;
const TICKET_SECONDS = 3_600;
const SESSIONS_PER_KEY = 100;

// Also clears away what has expired, and the key's oldest, so that signing in can't grow the table for ever.
const OPEN = `
  WITH cleared AS (
    DELETE FROM links.sessions WHERE expires_at < now() OR token_hash IN
      (SELECT token_hash FROM links.sessions WHERE api_key_id = $3 ORDER BY expires_at DESC OFFSET ${SESSIONS_PER_KEY}))
  INSERT INTO links.sessions VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))`;

const FIND = `
  SELECT admin_proof, api_keys.token_hash AS key_hash FROM links.sessions LEFT JOIN links.api_keys ON id = api_key_id
  WHERE sessions.token_hash = $1 AND NOT is_ticket AND expires_at > now()`;

const REDEEM =
  'DELETE FROM links.sessions WHERE token_hash = $1 AND is_ticket AND expires_at > now() RETURNING admin_proof';

interface Grounds {
  admin_proof: string | null;
  key_hash?: string | null;
}

/** Browsers' sessions. Each is opaque, works on every instance, and ends with the key that opened it. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: LinksDatabase,
    private readonly authenticator: Authenticator,
    private readonly tokens: Tokens,
  ) {}

  async open(request: SignIn, ip: string): Promise<{ session: string; caller: Caller }> {
    const caller = await ('token' in request
      ? this.authenticator.authenticate(request.token, ip)
      : this.check(REDEEM, request.ticket, ip));
    if (caller.suspended) throw accountSuspended();
    return { session: await this.store(caller, false, SESSION_SECONDS), caller };
  }

  /** Signs the admin in once, within an hour. */
  issueTicket(): Promise<string> {
    return this.store(ADMIN, true, TICKET_SECONDS);
  }

  callerOf(session: string, ip: string): Promise<Caller> {
    return this.check(FIND, session, ip);
  }

  async close(session: string): Promise<void> {
    await this.database.transaction((transaction) =>
      transaction.query('DELETE FROM links.sessions WHERE token_hash = $1', [hashToken(session)]),
    );
  }

  private async store({ keyId, isAdmin }: Caller, isTicket: boolean, seconds: number): Promise<string> {
    const secret = newToken();
    const row = [hashToken(secret), isTicket, keyId, isAdmin ? this.adminProof(secret) : null, seconds];
    await this.database.transaction((transaction) => transaction.query(OPEN, row));
    return secret;
  }

  private check(sql: string, secret: string, ip: string): Promise<Caller> {
    const secretHash = hashToken(secret);
    return this.authenticator.guarded(secretHash, ip, async () => {
      const [found] = await this.database.query<Grounds>(sql, [secretHash]);
      if (found?.key_hash) return this.authenticator.withKey(found.key_hash);
      if (found?.admin_proof === this.adminProof(secret)) return ADMIN;
      throw new Refusal(
        'unauthenticated',
        'session_ended',
        'This session or sign-in link has ended. Sign in again',
      );
    });
  }

  private adminProof(secret: string): string {
    return hashToken(secret + this.tokens.admin);
  }
}
