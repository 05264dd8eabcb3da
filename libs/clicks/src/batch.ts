import { z } from 'zod';
import { SLOTS } from './lines.js';

// eslint-disable-next-line no-control-regex -- these are what a line must not hold
const LINE = /^[^\t\0\x1e]{1,520}\t\d{1,8}\t\d{1,12}\t[^\t\0\x1e]+$/;

/** About half a second of one instance's clicks. It is applied once, however often it is delivered. */
export const batch = z.object({
  id: z.uuid(),
  madeAt: z
    .int()
    .min(0)
    .max(2 ** 47),
  /** Bots too. */
  clicks: z.int().min(0),
  /** The lines of each slot. */
  slots: z
    .array(z.string().refine((lines) => lines === '' || lines.split('\n').every((line) => LINE.test(line))))
    .length(SLOTS),
});

export type Batch = z.output<typeof batch>;

export function sizeOf({ slots }: Batch): number {
  return slots.reduce((size, lines) => size + lines.length, 1_000);
}
