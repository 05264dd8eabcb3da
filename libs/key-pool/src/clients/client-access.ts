import { hashToken, Tokens } from '@keywell/config';
import { KgsDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { recentReads } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { ClientRecord } from './client-record.js';

/** Who is calling. The two built-in clients have no `pools`, and may use them all. */
export type Caller = Pick<ClientRecord, 'name' | 'may_claim' | 'keys_per_minute'> & { pools?: string[] };

const ADMIN: Caller = { name: 'admin', may_claim: true, keys_per_minute: 0 };
const URL_API: Caller = { name: 'api', may_claim: true, keys_per_minute: 0 };
export const BUILT_IN_CLIENTS = [ADMIN.name, URL_API.name];

// Counted in the database, so that the rate holds across replicas and restarts. A refused call costs nothing.
const CHARGE = `
  WITH charged AS (
    UPDATE kgs.clients SET
      minute_keys    = CASE WHEN minute_ends_at > now() THEN minute_keys + $2 ELSE $2 END,
      minute_ends_at = CASE WHEN minute_ends_at > now() THEN minute_ends_at ELSE now() + interval '1 minute' END
    WHERE name = $1 AND CASE WHEN minute_ends_at > now() THEN minute_keys ELSE 0 END + $2 <= $3
    RETURNING 1)
  SELECT greatest(ceil(extract(epoch FROM minute_ends_at - now())), 1)::integer AS wait
  FROM kgs.clients WHERE name = $1 AND NOT EXISTS (SELECT FROM charged)`;

const REFUND = 'UPDATE kgs.clients SET minute_keys = greatest(minute_keys - $2, 0) WHERE name = $1';

/** Decides who a token belongs to, and what they may do. */
@Injectable()
export class ClientAccess {
  private readonly builtIn: Map<string, Caller>;
  private readonly recent = recentReads((tokenHash) => this.find(tokenHash));

  constructor(
    private readonly database: KgsDatabase,
    tokens: Tokens,
  ) {
    this.builtIn = new Map([
      [hashToken(tokens.kgs), URL_API],
      [hashToken(tokens.admin), ADMIN],
    ]);
  }

  authenticate(token: string): Caller | Promise<Caller> {
    const tokenHash = hashToken(token);
    return this.builtIn.get(tokenHash) ?? this.recent.forceFetch(tokenHash);
  }

  /** Puts a change to a client in force on this replica at once. */
  forget(): void {
    this.recent.clear();
  }

  requireAdmin(caller: Caller): Caller {
    if (caller === ADMIN) return caller;
    throw new Refusal('forbidden', 'admin_only', 'Only the admin token may call this');
  }

  requireClaiming({ name, may_claim }: Caller): void {
    if (!may_claim) throw new Refusal('forbidden', 'claim_forbidden', `Client "${name}" may not claim keys`);
  }

  /** Runs `work` if the caller may have this many keys of the pool, and counts them against its rate. */
  admit<Result>(caller: Caller, pool: string, keys: number, work: () => Promise<Result>): Promise<Result> {
    if (caller.pools && !caller.pools.includes(pool)) {
      throw new Refusal('forbidden', 'pool_forbidden', `Client "${caller.name}" may not use pool "${pool}"`);
    }
    return caller.keys_per_minute === 0 ? work() : this.withinRate(caller, keys, work);
  }

  private async withinRate<Result>(
    { name, keys_per_minute: limit }: Caller,
    keys: number,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const [refused] = await this.database.query<{ wait: number }>(CHARGE, [name, keys, limit]);
    if (refused) {
      const message = `${keys} more would take client "${name}" past its limit of ${limit} keys a minute`;
      throw new Refusal('exhausted', 'rate_limited', message, {
        retryAfterSeconds: keys > limit ? undefined : refused.wait,
      });
    }
    try {
      return await work();
    } catch (error) {
      if (error instanceof Refusal && error.kind !== 'unavailable')
        await this.database.query(REFUND, [name, keys]);
      throw error;
    }
  }

  private async find(token_hash: string): Promise<Caller> {
    const client = await this.database.session((session) =>
      session.repository(ClientRecord).findOneBy({ token_hash }),
    );
    if (!client) throw new Refusal('unauthenticated', 'token_invalid', 'The token is unknown or was revoked');
    return client;
  }
}
