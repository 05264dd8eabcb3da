import type { z } from 'zod';
import { Refusal } from './refusal.js';

const MAX_ISSUES = 5;
const MAX_ISSUE_LENGTH = 300;

/** Checks input against a schema, and refuses it with the name of each bad field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  name?: string,
): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const causes = result.error.issues
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => [name ?? path.join('.'), message].filter(Boolean).join(': '))
    .map((cause) => cause.slice(0, MAX_ISSUE_LENGTH));
  throw new Refusal('invalid', 'invalid_request', causes.join('; '));
}
