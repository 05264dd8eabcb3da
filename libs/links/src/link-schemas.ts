import { statsSchemas } from '@keywell/clicks';
import { numberCursor, plainText, queryInteger, timestamp } from '@keywell/errors';
import { z } from 'zod';

const MAX_BATCH_LINKS = 10_000;
const MAX_META_ENTRIES = 20;

/** An empty form field says the same as null. */
const orNone = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null> =>
  z.preprocess((value) => (value === '' ? null : value), schema.nullable());

const url = z.string().describe('An http or https URL of up to 2,048 characters');
const tag = plainText(64).trim().min(1);
const domain = plainText(300).describe('The host of a short domain. The default domain if left out');
const redirectStatus = z.literal([301, 302, 307, 308]);
const state = z.enum(['active', 'scheduled', 'expired', 'disabled', 'deleted']);

const meta = z.preprocess(
  (value, context) => {
    // Zod would drop it without a word.
    if (Object.hasOwn(value ?? {}, '__proto__')) context.addIssue("can't have an entry named __proto__");
    return value;
  },
  z
    .record(plainText(64).min(1), plainText(500), {
      error: ({ code }) => (code === 'invalid_key' ? 'a name must be 1 to 64 characters' : undefined),
    })
    .refine(
      (entries) => Object.keys(entries).length <= MAX_META_ENTRIES,
      `can have ${MAX_META_ENTRIES} entries`,
    )
    .meta({ maxProperties: MAX_META_ENTRIES }),
);

export const fields = z
  .strictObject({
    long_url: url,
    title: orNone(plainText(500)),
    tags: z.array(tag).max(20).nullable(),
    meta: meta.nullable(),
    starts_at: orNone(timestamp),
    expires_at: orNone(timestamp),
    expired_url: orNone(url).describe('Where visitors go after expires_at, instead of a 410'),
    redirect_status: redirectStatus,
    forward_query: z.boolean().describe("Add a visit's query string to the destination"),
  })
  .partial();

export const newLink = fields
  .extend({
    url: url.optional().describe('Another name for long_url'),
    custom_alias: z.string().nullish().describe('1 to 64 letters, digits, "-", "_" and inner dots'),
    domain: domain.nullish(),
    reuse_existing: z
      .boolean()
      .optional()
      .describe("Return the account's live link to this URL, if it has one"),
  })
  .meta({ id: 'NewLink' });

// Each link is checked later, so that a bad one fails alone.
export const newLinks = z.strictObject({
  links: z
    .array(z.unknown().meta({ allOf: [{ $ref: '#/components/schemas/NewLink' }] }))
    .min(1)
    .max(MAX_BATCH_LINKS),
});

export const idempotencyKey = plainText(255).min(1).optional();
export const linkPatch = fields.extend({
  disabled: z.boolean().optional(),
  archived: z.boolean().optional(),
});
export const domainQuery = z.strictObject({ domain: domain.optional() });

const dayOrTime = (daysLater: number): z.ZodType<Date, string> =>
  z.union(
    [
      z.iso.date({ abort: true }).transform((day) => new Date(Date.parse(day) + daysLater * 86_400_000)),
      timestamp,
    ],
    'must be a date, or a date and time with its zone',
  );
export const linkFilter = z.strictObject({
  search: plainText(2_048).optional().describe('Part of a code, or in any letter case of a URL or title'),
  tag: tag.optional(),
  domain: plainText(300).optional(),
  state: state.optional().describe('All but deleted, if left out'),
  archived: z
    .stringbool()
    .optional()
    .describe(
      'Only archived links, or only the others. A list has the others and an export has both, if left out',
    ),
  from: dayOrTime(0).optional().describe('The first UTC day of creation, or a time'),
  to: dayOrTime(1).optional().describe('The last UTC day of creation, or a time'),
  account_id: queryInteger(1).optional().describe("For the admin, who otherwise sees every account's links"),
});
export const linkQuery = linkFilter.extend({
  limit: queryInteger(1, 1_000).default(50),
  cursor: z.string().max(2_000).optional(),
});
export const historyQuery = domainQuery.extend({
  limit: queryInteger(1, 1_000).default(50),
  cursor: numberCursor.optional(),
});
export const qrQuery = domainQuery.extend({
  format: z.enum(['svg', 'png']).default('svg'),
  size: queryInteger(128, 1_024).default(512).describe('In pixels'),
});

const takedown = z.enum(['admin', 'blocklist', 'reputation']);
const time = z.iso.datetime();
export const link = z
  .object({
    short_url: z.string(),
    short_code: z.string(),
    long_url: z.string(),
    created_at: time,
    expires_at: time.nullable(),
    domain: z.string(),
    account_id: z.int(),
    state,
    title: z.string().nullable(),
    tags: z.array(z.string()),
    meta: z.record(z.string(), z.string()),
    starts_at: time.nullable(),
    expired_url: z.string().nullable(),
    redirect_status: redirectStatus,
    forward_query: z.boolean(),
    disabled: z.boolean(),
    // In OpenAPI 3.0 a nullable enum must list null.
    takedown: takedown
      .nullable()
      .meta({ enum: [...takedown.options, null], description: 'Who disabled it, if not its owner' }),
    archived: z.boolean(),
    version: z.int(),
    clicks: z.int().nullable().describe("By people, ever. null while they can't be read"),
  })
  .meta({ id: 'Link' });
export const linkPage = z.object({ links: z.array(link), next_cursor: z.string().nullable() });

export const linkStatsQuery = statsSchemas.statsQuery.extend(domainQuery.shape);
export const accountStatsQuery = statsSchemas.statsQuery.extend({
  account_id: queryInteger(1).optional().describe("For the admin. The caller's own account otherwise"),
});
export const accountStats = statsSchemas.stats.extend({
  top_links: z.array(
    link
      .pick({ short_url: true, short_code: true, domain: true, long_url: true, title: true })
      .extend({ clicks: z.int() }),
  ),
});

export const retention = z.strictObject({
  action: z.enum(['archive', 'purge']),
  days: z
    .int()
    .min(0)
    .max(36_500)
    .describe('Without a click, to archive. Since the deletion or expiry, to purge'),
  dry_run: z.boolean().default(false),
});
export const retentionProgress = z.object({
  examined: z.int(),
  changed: z.int().describe('In a dry run, those that would be'),
});

const values = z.record(z.string(), z.unknown());
export const history = z.object({
  changes: z.array(
    z.object({
      version: z.int(),
      action: z.enum(['created', 'edited', 'deleted', 'purged']),
      actor: z.string(),
      changed_at: time,
      before: values,
      after: values,
    }),
  ),
  next_cursor: z.string().nullable(),
});

export type LinkFields = z.output<typeof fields>;
export type NewLink = z.output<typeof newLink>;
export type NewLinks = z.output<typeof newLinks>;
export type LinkPatch = z.output<typeof linkPatch>;
export type DomainQuery = z.output<typeof domainQuery>;
export type LinkFilter = z.output<typeof linkFilter>;
export type LinkQuery = z.output<typeof linkQuery>;
export type HistoryQuery = z.output<typeof historyQuery>;
export type QrQuery = z.output<typeof qrQuery>;
export type Link = z.output<typeof link>;
export type LinkPage = z.output<typeof linkPage>;
export type LinkStatsQuery = z.output<typeof linkStatsQuery>;
export type AccountStatsQuery = z.output<typeof accountStatsQuery>;
export type AccountStats = z.output<typeof accountStats>;
export type RetentionRequest = z.output<typeof retention>;
export type RetentionProgress = z.output<typeof retentionProgress>;
export type History = z.output<typeof history>;
