import { plainText } from '@keywell/errors';
import { z } from 'zod';

export const host = plainText(300);

export const domainPatch = z
  .strictObject({
    pool: plainText(64).min(1).nullable().describe('The KGS pool of its codes. null is KEY_POOL'),
    root_url: z.string().nullable().describe('Where a visit to / goes'),
    not_found_url: z.string().nullable().describe('Where a visit to an unknown code goes'),
    fallback_url: z
      .string()
      .nullable()
      .describe('The old provider. An unknown code goes there with its path, instead of to not_found_url'),
  })
  .partial();

export const newDomain = domainPatch.extend({
  host: host.describe('Such as go.example.com. Its short URLs are https, unless this begins with http://'),
});

export const domain = domainPatch
  .required()
  .extend({ id: z.int(), host: z.string(), base_url: z.string(), is_default: z.boolean() })
  .meta({ id: 'Domain' });
export const domainList = z.object({ domains: z.array(domain) });

export type DomainPatch = z.output<typeof domainPatch>;
export type NewDomain = z.output<typeof newDomain>;
export type Domain = z.output<typeof domain>;
export type DomainList = z.output<typeof domainList>;
