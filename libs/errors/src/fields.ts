import { z } from 'zod';

/** One line of text that PostgreSQL can store: no NUL or other control character, and no lone surrogate. */
export function plainText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, { abort: true })
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not have control characters or broken Unicode');
}

export const timestamp = z.iso
  .datetime({
    offset: true,
    abort: true,
    error: 'must be a date and time with its zone, such as 2030-01-31T12:00:00Z',
  })
  .transform((text) => new Date(text))
  .refine(
    (date) => date.getUTCFullYear() >= 1970 && date.getUTCFullYear() <= 9999,
    'must be in the years 1970 to 9999',
  );

/** A number in a path or query string. */
export function queryInteger(min: number, max = 2 ** 31 - 1): z.ZodCoercedNumber {
  return z.coerce.number().int().min(min).max(max);
}

/** A page's `next_cursor` is always a string, also where it holds a row's number. */
export const numberCursor = z.string().transform(Number).pipe(z.int32().min(1));
