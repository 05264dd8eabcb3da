// Clicks travel and rest as lines of "subject, period, human clicks, tally", with tabs between.
import { SEPARATOR, tidy } from './tally.js';

export const SLOTS = 64;
export const QUARTER_MS = 15 * 60_000;
export const QUARTERS_A_DAY = 96;

/** A link's subject is its key, which begins with a digit. */
export function accountSubject(accountId: number | string): string {
  return `@${accountId}`;
}

/** FNV-1a. Stored rows depend on it, so it never changes. */
export function slotOf(subject: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < subject.length; i++) hash = Math.imul(hash ^ subject.charCodeAt(i), 0x01000193);
  return (hash >>> 16) % SLOTS;
}

/** Lines gathered so that each subject and period has one. */
export class Lines {
  /** By "subject, period". */
  private readonly groups = new Map<string, { clicks: number; tallies: string[] }>();

  add(subjectAndPeriod: string, clicks: number, tally: string): void {
    const group = this.groups.get(subjectAndPeriod);
    if (!group) this.groups.set(subjectAndPeriod, { clicks, tallies: [tally] });
    else {
      group.clicks += clicks;
      group.tallies.push(tally);
    }
  }

  read(text: string, change = (tally: string): string => tally): this {
    for (const line of text ? text.split('\n') : []) {
      const periodEnd = line.indexOf('\t', line.indexOf('\t') + 1);
      const clicksEnd = line.indexOf('\t', periodEnd + 1);
      this.add(
        line.slice(0, periodEnd),
        Number(line.slice(periodEnd + 1, clicksEnd)),
        change(line.slice(clicksEnd + 1)),
      );
    }
    return this;
  }

  /** A tally that had nothing joined to it is tidied only if `always`. */
  write(always = false): string[] {
    return Array.from(
      this.groups,
      ([id, { clicks, tallies }]) =>
        `${id}\t${clicks}\t${tallies.length === 1 && !always ? tallies[0] : tidy(tallies.join(SEPARATOR))}`,
    );
  }
}

/** The lines of each slot, joined. */
export function bySlot(lines: string[]): string[] {
  const slots = Array.from({ length: SLOTS }, (): string[] => []);
  for (const line of lines) slots[slotOf(line.slice(0, line.indexOf('\t')))]!.push(line);
  return slots.map((ofSlot) => ofSlot.join('\n'));
}
