import { numberCursor, plainText, queryInteger } from '@keywell/errors';
import { z } from 'zod';

const name = plainText(100).trim().min(1);
const limits = {
  max_links: z.int().min(0).nullable().describe('Links that are not deleted. null is no limit'),
  max_bytes: z
    .int()
    .min(0)
    .nullable()
    .describe('Bytes of their codes, URLs, titles, tags and meta. null is no limit'),
  requests_per_minute: z.int32().min(1).nullable().describe('100 for a new account. null is no limit'),
};

export const id = queryInteger(1);
export const accountPatch = z.strictObject({ name, suspended: z.boolean(), ...limits }).partial();
export const newAccount = accountPatch.omit({ suspended: true }).required({ name: true });
export const accountQuery = z.strictObject({
  limit: queryInteger(1, 1_000).default(100),
  cursor: numberCursor.optional(),
});

export const account = z
  .object({
    id: z.int(),
    name,
    suspended: z.boolean(),
    ...limits,
    link_count: z.int(),
    stored_bytes: z.int(),
    created_at: z.iso.datetime(),
  })
  .meta({ id: 'Account' });
export const createdAccount = account.extend({ api_key: z.string().describe('Shown only here') });
export const accountPage = z.object({ accounts: z.array(account), next_cursor: z.string().nullable() });
export const me = account.extend({ admin: z.boolean(), read_only: z.boolean() });

export const signIn = z.union(
  [
    z.strictObject({ token: z.string().trim().max(1_000).describe('An API key or the admin token') }),
    z.strictObject({
      ticket: z.string().max(1_000).describe('From the sign-in link that the server printed'),
    }),
  ],
  'Send either a token or a ticket',
);

export const apiKeyQuery = z.strictObject({ account_id: id.optional() });
export const newApiKey = z.strictObject({
  name,
  read_only: z.boolean().default(false),
  account_id: z.int32().optional().describe("For the admin. The caller's own account otherwise"),
});
const apiKey = z
  .object({ id: z.int(), account_id: z.int(), name, read_only: z.boolean(), created_at: z.iso.datetime() })
  .meta({ id: 'ApiKey' });
export const createdApiKey = apiKey.extend({ api_key: z.string().describe('Shown only here') });
export const apiKeyList = z.object({ api_keys: z.array(apiKey) });

export type AccountPatch = z.output<typeof accountPatch>;
export type NewAccount = z.output<typeof newAccount>;
export type AccountQuery = z.output<typeof accountQuery>;
export type Account = z.output<typeof account>;
export type CreatedAccount = z.output<typeof createdAccount>;
export type AccountPage = z.output<typeof accountPage>;
export type SignIn = z.output<typeof signIn>;
export type Me = z.output<typeof me>;
export type ApiKeyQuery = z.output<typeof apiKeyQuery>;
export type NewApiKey = z.output<typeof newApiKey>;
export type ApiKey = z.output<typeof apiKey>;
export type CreatedApiKey = z.output<typeof createdApiKey>;
export type ApiKeyList = z.output<typeof apiKeyList>;
