import { plainText, queryInteger } from '@keywell/errors';
import { z } from 'zod';
import { parseHost } from './host.js';

export const host = z
  .string()
  .max(2_048)
  .transform((text, context) => {
    const parsed = parseHost(text);
    if (!parsed) context.addIssue(`${JSON.stringify(text)} is not a host name or IP address alone`);
    return parsed ?? z.NEVER;
  });

export const feedName = z
  .string()
  .regex(/^[\w-]{1,64}$/, 'A feed is named with 1 to 64 letters, digits, "-" and "_"');
export const newHosts = z.strictObject({ hosts: z.array(host).min(1).max(1_000) });
export const hostQuery = z.strictObject({
  limit: queryInteger(1, 1_000).default(100),
  cursor: plainText(253).optional(),
  search: plainText(253).optional(),
});

export const hostPage = z.object({
  hosts: z.array(z.object({ host: z.string(), by_admin: z.boolean(), feeds: z.array(z.string()) })),
  next_cursor: z.string().nullable(),
});
export const listChange = z.object({ added: z.int(), removed: z.int() });
export const feedChange = listChange.extend({
  skipped_lines: z.array(z.int()).describe('The first 100 lines that were not understood'),
});

export type NewHosts = z.output<typeof newHosts>;
export type HostQuery = z.output<typeof hostQuery>;
export type HostPage = z.output<typeof hostPage>;
export type ListChange = z.output<typeof listChange>;
export type FeedChange = z.output<typeof feedChange>;
