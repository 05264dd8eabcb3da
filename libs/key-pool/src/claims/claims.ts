import { KgsDatabase, columnsOf, type Session } from '@keywell/database';
import { MAX_CLAIM_KEYS, type Checked, type ClaimOutcome, type ClaimResult } from '@keywell/kgs-proto';
import { Batcher } from '@keywell/scheduling';
import { Injectable } from '@nestjs/common';
import { metrics } from '../metrics.js';
import { PoolCatalog, type KnownPool } from '../pools/pool-catalog.js';
import { PoolLock } from '../pools/pool-lock.js';
import type { PoolRecord } from '../pools/pool-record.js';
import { poolPaused } from '../pools/pool-refusals.js';
import { areReserved } from '../words/reserved-words.js';

const MAX_KEY_BYTES = 256;

// The lateral subquery pins the plan to one index look-up for each key, however stale the statistics are.
const FIND = `
  SELECT found.* FROM unnest($2::text[], $3::text[]) AS wanted (key, scope), LATERAL
    (SELECT key, scope, client, holder FROM kgs.claims
     WHERE key = wanted.key AND pool_id = $1 AND scope = wanted.scope LIMIT 1) AS found`;

const INSERT = `
  INSERT INTO kgs.claims (pool_id, key, scope, client, holder, number)
  SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::bigint[])`;

type Request = Omit<Checked<'ClaimKeys'>, 'pool'> & { pool: KnownPool; client: string };

interface Claim {
  key: string;
  scope: string;
  client: string;
  holder: string;
}

interface Attempt extends Claim {
  validate_only: boolean;
  number: number | null;
  reserved: boolean;
}

/** Bytes that are not UTF-8 arrive as U+FFFD, which would make different keys the same. */
export function isClaimable(key: string): boolean {
  return /^[^\p{Cc}\p{Cs}\uFFFD]+$/u.test(key) && Buffer.byteLength(key) <= MAX_KEY_BYTES;
}

/** Serves ClaimKeys. Concurrent calls share a transaction, and are decided in the order they came. */
@Injectable()
export class Claims {
  private readonly batchers = new Map<string, Batcher<Request, ClaimResult[]>>();

  constructor(
    private readonly database: KgsDatabase,
    private readonly catalog: PoolCatalog,
    private readonly lock: PoolLock,
  ) {}

  async claim(client: string, request: Checked<'ClaimKeys'>): Promise<ClaimResult[]> {
    const pool = await this.catalog.get(request.pool);
    if (!this.batchers.has(pool.id)) {
      const limits = { maxWeight: MAX_CLAIM_KEYS, weigh: ({ keys }: Request) => keys.length };
      this.batchers.set(pool.id, new Batcher((requests) => this.claimTogether(requests), limits));
    }
    return this.batchers.get(pool.id)!.add({ ...request, pool, client });
  }

  private async claimTogether(requests: Request[]): Promise<ClaimResult[][]> {
    const { pool } = requests[0]!;
    const claimable = requests.map(({ keys }) => keys.map(isClaimable));
    const wanted = requests.flatMap(({ keys, scope, client, holder, validate_only }, r) =>
      keys
        .filter((_key, k) => claimable[r]![k])
        .map((key): Attempt => ({
          key,
          scope,
          client,
          holder,
          validate_only,
          number: null,
          reserved: false,
        })),
    );
    const keys = wanted.map(({ key }) => key);
    const reserved = await this.database.session((session) => areReserved(session, keys));
    pool.space
      .numbersOf(keys)
      .forEach((number, i) => Object.assign(wanted[i]!, { number, reserved: reserved[i] }));

    const outcomes = await this.lock.hold(pool, (transaction, record) => decide(transaction, record, wanted));
    if (outcomes instanceof Error) throw outcomes;
    for (const outcome of new Set(outcomes)) {
      const labels = { pool: pool.name, outcome: outcome.replace('CLAIM_OUTCOME_', '').toLowerCase() };
      metrics.claims.inc(labels, outcomes.filter((each) => each === outcome).length);
    }
    let next = 0;
    return requests.map(({ keys }, r) =>
      keys.map((key, k) => ({
        key,
        outcome: claimable[r]![k] ? outcomes[next++]! : 'CLAIM_OUTCOME_INVALID',
      })),
    );
  }
}

async function decide(
  transaction: Session,
  pool: PoolRecord,
  attempts: Attempt[],
): Promise<ClaimOutcome[] | Error> {
  // Returned, not thrown: the transaction may be the one that records the pause.
  if (pool.paused_by) return poolPaused(pool);
  const id = ({ key, scope }: Claim): string => `${scope}\n${key}`;
  const found = await transaction.query<Claim>(FIND, [pool.id, ...columnsOf(attempts, 'key', 'scope')]);
  const owners = new Map(found.map((claim) => [id(claim), claim]));
  const granted: Attempt[] = [];

  const outcomes = attempts.map((attempt): ClaimOutcome => {
    const owner = owners.get(id(attempt));
    if (owner) {
      const same = owner.client === attempt.client && owner.holder === attempt.holder;
      return same ? 'CLAIM_OUTCOME_GRANTED' : 'CLAIM_OUTCOME_TAKEN';
    }
    if (attempt.reserved) return 'CLAIM_OUTCOME_RESERVED';
    if (attempt.number !== null && attempt.number < pool.leased_to) return 'CLAIM_OUTCOME_LEASED';
    if (!attempt.validate_only) {
      owners.set(id(attempt), attempt);
      granted.push(attempt);
    }
    return 'CLAIM_OUTCOME_GRANTED';
  });

  if (granted.length > 0) {
    await transaction.query(INSERT, [
      pool.id,
      ...columnsOf(granted, 'key', 'scope', 'client', 'holder', 'number'),
    ]);
    pool.claimed += granted.length;
  }
  return outcomes;
}
