import type { Pool, PoolState } from '@keywell/kgs-proto';
import type { PoolRecord } from './pool-record.js';
import { poolPaused } from './pool-refusals.js';

const RATE_WINDOW_SECONDS = 3_600;
const DAY_SECONDS = 86_400;
const WARN_AT_SHARE = 0.9;
/** A new pool's first blocks are no trend. */
const TREND_FROM_SHARE = 0.01;
const WARN_WITHIN_DAYS = 30;

const secondsSince = (time: Date): number => Math.max(Date.now() - time.getTime(), 0) / 1_000;

/** Leased keys, weighted so that their count fades by a factor of e in an hour. */
export function recentKeys(pool: PoolRecord): number {
  return pool.recent_keys * Math.exp(-secondsSince(pool.leased_at) / RATE_WINDOW_SECONDS);
}

/** What admins are shown of a pool. It lists its fields, so that the secret is never among them. */
export function describePool(pool: PoolRecord): Pool {
  const { name, alphabet, length, low_mark, high_mark, restore_skip } = pool;
  const { capacity, unused, leased, claimed, skipped, dropped } = pool;
  const remaining = capacity - pool.leased_to;
  // A young pool has had only part of the window, though never less than a minute of it.
  const age = Math.max(secondsSince(pool.created_at), 60);
  const recent = Math.round(recentKeys(pool));
  const lease_rate = recent / (RATE_WINDOW_SECONDS * -Math.expm1(-age / RATE_WINDOW_SECONDS));
  const outlook = {
    remaining,
    used_share: pool.leased_to / capacity,
    lease_rate,
    seconds_until_exhausted: lease_rate > 0 ? remaining / lease_rate : undefined,
  };
  const [state, advice] = judge(pool, outlook);
  return {
    ...{ name, alphabet, length, low_mark, high_mark, restore_skip, state, advice },
    ...{ capacity, unused, leased, claimed, skipped, dropped, ...outlook },
  };
}

function judge(
  pool: PoolRecord,
  {
    remaining,
    used_share,
    seconds_until_exhausted = Infinity,
  }: Pick<Pool, 'remaining' | 'used_share' | 'seconds_until_exhausted'>,
): [PoolState, advice: string] {
  const next =
    `Refilling can't add to a key space. Create a pool of longer keys and move its clients there: ` +
    `keywell pools create NAME --length ${pool.length + 1} --alphabet '${pool.alphabet.replaceAll("'", "'\\''")}'`;
  if (pool.paused_by) return ['POOL_STATE_PAUSED', poolPaused(pool).message];
  if (remaining === 0) return ['POOL_STATE_EXHAUSTED', `Pool "${pool.name}" has no keys left. ${next}`];
  if (used_share >= WARN_AT_SHARE) {
    return ['POOL_STATE_NEARLY_EXHAUSTED', `Pool "${pool.name}" has only ${remaining} keys left. ${next}`];
  }
  if (used_share >= TREND_FROM_SHARE && seconds_until_exhausted < WARN_WITHIN_DAYS * DAY_SECONDS) {
    const warning = `At its present rate, pool "${pool.name}" runs out within ${WARN_WITHIN_DAYS} days.`;
    return ['POOL_STATE_NEARLY_EXHAUSTED', `${warning} ${next}`];
  }
  return ['POOL_STATE_ACTIVE', ''];
}
