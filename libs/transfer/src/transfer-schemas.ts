import { plainText, queryInteger } from '@keywell/errors';
import { linkSchemas } from '@keywell/links';
import { z } from 'zod';

// A refusal names these in backticks, so that the command line and the console can put in their own names.
export const importQuery = z.strictObject({
  dry_run: z.stringbool().default(false),
  map: z
    .union([plainText(2_000), z.array(plainText(2_000))])
    .optional()
    .describe('field=Column, for a column that is not known by its name. May repeat'),
  date_order: z.enum(['dmy', 'mdy']).optional().describe('How to read 03/04/2026'),
  encoding: plainText(40).default('utf-8'),
  timezone: plainText(64).default('UTC').describe('Of dates that have none'),
  domain: plainText(300)
    .optional()
    .describe('The short domain for rows that name none, or one that is not registered'),
  account_id: queryInteger(1).optional().describe("For the admin. The caller's own account otherwise"),
  echo: z
    .stringbool()
    .default(false)
    .describe('Also stream the input back as CSV with a short_url column, in lines of type "csv"'),
});

export const exportQuery = linkSchemas.linkFilter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') });

const counts = { rows: z.int(), created: z.int(), unchanged: z.int(), conflicts: z.int(), invalid: z.int() };
const plan = z.object({
  rows: z.int(),
  columns: z.record(z.string(), z.string()).describe('The column that each field is read from'),
  ignored_columns: z.array(z.string()),
});
const problem = z.object({
  line: z.int(),
  outcome: z.enum(['conflict', 'invalid']),
  code: z.string(),
  detail: z.string(),
});

export const importReport = plan.extend({
  ...counts,
  dry_run: z.boolean(),
  problems: z.array(problem).describe('The first 1,000'),
});

export const importEvent = z.discriminatedUnion('type', [
  plan.extend({ type: z.literal('plan') }),
  problem.extend({ type: z.literal('problem') }),
  z.object({ type: z.literal('csv'), text: z.string() }),
  z.object({ type: z.literal('progress'), ...counts }),
  importReport.extend({ type: z.literal('summary') }),
]);

export type ImportQuery = z.output<typeof importQuery>;
export type ExportQuery = z.output<typeof exportQuery>;
export type ImportReport = z.output<typeof importReport>;
export type ImportCounts = Record<keyof typeof counts, number>;
export type ImportPlan = z.output<typeof plan>;
export type RowProblem = z.output<typeof problem>;
export type ImportEvent = z.output<typeof importEvent>;
