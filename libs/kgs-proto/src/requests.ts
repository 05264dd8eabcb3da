import { z } from 'zod';

/** Must stay below 128, which `encodeKeys` writes as one byte. */
export const MAX_KEY_LENGTH = 100;
export const MAX_LEASE_KEYS = 100_000;
export const MAX_CLAIM_KEYS = 10_000;
const MAX_REFILL_KEYS = 2_000_000_000;
const MAX_MARK = 1_000_000_000;

const name = z.string().regex(/^[a-z0-9_-]{1,64}$/, 'must be 1 to 64 of a-z, 0-9, "-" and "_"');
const pool = z
  .string()
  .transform((text) => text || 'default')
  .pipe(name);
const label = z
  .string()
  .max(128)
  .regex(/^[^\p{Cc}\uFFFD]*$/u, 'must be UTF-8 with no control characters');
const words = z.array(label.trim().min(1)).min(1).max(10_000);
const poolSettings = {
  low_mark: z.int().min(0).max(MAX_MARK).optional(),
  high_mark: z.int().min(0).max(MAX_MARK).optional(),
  restore_skip: z.int().min(0).optional(),
};
const pools = z.array(name).max(1_000).default([]);
const keysPerMinute = z.int32().min(0);

/** What each RPC accepts, beyond the types of its fields. */
export const requests = {
  LeaseKeys: z.object({ pool, count: z.int().min(1).max(MAX_LEASE_KEYS) }),
  ClaimKeys: z.object({
    pool,
    keys: z.array(z.string()).min(1).max(MAX_CLAIM_KEYS),
    holder: label.min(1),
    scope: label,
    validate_only: z.boolean(),
  }),

  CreatePool: z.object({
    name,
    alphabet: z.string().max(100).default(''),
    length: z.int().min(1).max(MAX_KEY_LENGTH),
    ...poolSettings,
  }),
  GetPool: z.object({ pool }),
  ListPools: z.object({}),
  UpdatePool: z.object({ pool, ...poolSettings }),
  RefillPool: z.object({ pool, count: z.int().min(1).max(MAX_REFILL_KEYS) }),
  SkipAhead: z.object({ pool, count: z.int().min(0) }),
  InspectKey: z.object({ pool, key: z.string() }),

  AddReservedWords: z.object({ words }),
  RemoveReservedWords: z.object({ words }),
  ListReservedWords: z.object({}),

  CreateClient: z.object({
    name,
    pools,
    may_claim: z.boolean().default(false),
    keys_per_minute: keysPerMinute.default(0),
  }),
  ListClients: z.object({}),
  UpdateClient: z.object({
    name,
    pools,
    may_claim: z.boolean().optional(),
    keys_per_minute: keysPerMinute.optional(),
  }),
  RotateClientToken: z.object({ name }),
  RevokeClient: z.object({ name }),
};

export type Checked<Method extends keyof typeof requests> = z.output<(typeof requests)[Method]>;
