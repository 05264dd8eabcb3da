// The KGS's messages as the admin routes return them. The compiler holds each to its type from the .proto.
import type * as kgs from '@keywell/kgs-proto';
import { z } from 'zod';

const count = z.int();

export const pool = z
  .object({
    name: z.string(),
    alphabet: z.string(),
    length: count,
    low_mark: count,
    high_mark: count,
    restore_skip: count,
    state: z.enum([
      'POOL_STATE_UNSPECIFIED',
      'POOL_STATE_ACTIVE',
      'POOL_STATE_NEARLY_EXHAUSTED',
      'POOL_STATE_EXHAUSTED',
      'POOL_STATE_PAUSED',
    ]),
    advice: z.string(),
    capacity: count,
    unused: count,
    leased: count,
    claimed: count,
    skipped: count,
    dropped: count,
    remaining: count,
    used_share: z.number(),
    lease_rate: z.number(),
    seconds_until_exhausted: z.number().optional(),
  })
  .meta({ id: 'Pool' }) satisfies z.ZodType<kgs.Pool>;
export const poolList = z.object({ pools: z.array(pool) });

export const keyReport = z.object({
  state: z.enum([
    'KEY_STATE_UNSPECIFIED',
    'KEY_STATE_NEVER_ISSUED',
    'KEY_STATE_LEASED',
    'KEY_STATE_CLAIMED',
    'KEY_STATE_RESERVED',
    'KEY_STATE_SKIPPED',
  ]),
  lease: z.object({ client: z.string(), leased_at: z.string() }).optional(),
  claims: z.array(
    z.object({ client: z.string(), holder: z.string(), scope: z.string(), claimed_at: z.string() }),
  ),
}) satisfies z.ZodType<kgs.InspectKeyResponse>;

export const refillProgress = z.object({
  generated: count.describe('By this call so far'),
  unused: count,
}) satisfies z.ZodType<kgs.RefillPoolResponse>;

export const wordList = z.object({
  words: z.array(z.string()),
  built_in: z.array(z.string()),
}) satisfies z.ZodType<kgs.ListReservedWordsResponse>;
export const wordsAdded = z.object({ added: count }) satisfies z.ZodType<kgs.AddReservedWordsResponse>;

export const client = z
  .object({
    name: z.string(),
    pools: z.array(z.string()),
    may_claim: z.boolean(),
    keys_per_minute: count,
    revoked: z.boolean(),
    created_at: z.string(),
  })
  .meta({ id: 'KgsClient' }) satisfies z.ZodType<kgs.Client>;
export const clientList = z.object({ clients: z.array(client) });
export const clientWithToken = z.object({ client, token: z.string() });
