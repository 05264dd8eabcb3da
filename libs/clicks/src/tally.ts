// A tally is counts of named things, as text: entries joined by SEPARATOR, each an optional count, a letter
// for its kind, and a name. "3cFR" is three clicks from France, and a capital letter means bots.
// A name may repeat, so two tallies are added by joining them, in SQL too. `tidy` adds the repeats up.

export const SEPARATOR = '\x1f';

export const KINDS = {
  quarter: 'q',
  country: 'c',
  referrer: 'r',
  browser: 'w',
  system: 'o',
  device: 'd',
  link: 'l',
} as const;

export const UNKNOWN = '(unknown)';
const OTHER = '(other)';

/** How many names of these kinds a tally keeps. The other kinds have few names by nature. */
const MAX_NAMES: Record<string, number> = { r: 250, R: 250, l: 100, L: 100 };

export type Counts = Map<string, number>;

export function entry(kind: string, name: string | number, isBot: boolean): string {
  return (isBot ? kind.toUpperCase() : kind) + name;
}

/** Calls `visit` with each entry's kind and name together, and its count. */
export function forEachEntry(tally: string, visit: (key: string, count: number) => void): void {
  for (let at = 0; at < tally.length;) {
    let count = 0;
    for (let digit; (digit = tally.charCodeAt(at) - 48) >= 0 && digit <= 9; at++) count = count * 10 + digit;
    const found = tally.indexOf(SEPARATOR, at);
    const end = found < 0 ? tally.length : found;
    visit(tally.slice(at, end), count || 1);
    at = end + 1;
  }
}

export function add(counts: Counts, key: string, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count);
}

/** Adds up repeated entries. */
export function tidy(tally: string): string {
  const counts: Counts = new Map();
  forEachEntry(tally, (key, count) => add(counts, key, count));
  return writeTally([...counts]);
}

/** Keeps only the most frequent names, so that no flood can grow a tally. */
export function writeTally(counts: [key: string, count: number][]): string {
  for (const [kind, max] of counts.length > 100 ? Object.entries(MAX_NAMES) : []) {
    const named = counts.filter(([key]) => key[0] === kind && key !== kind + OTHER);
    if (named.length <= max) continue;
    const kept = named.sort((a, b) => b[1] - a[1]).splice(0, max);
    if (kind.toLowerCase() === KINDS.referrer) {
      const others = [...named, ...counts.filter(([key]) => key === kind + OTHER)];
      kept.push([kind + OTHER, others.reduce((sum, [, count]) => sum + count, 0)]);
    }
    counts = [...counts.filter(([key]) => key[0] !== kind), ...kept];
  }
  return counts.map(([key, count]) => (count === 1 ? key : count + key)).join(SEPARATOR);
}

/** Only the entries that totals and series are made of. */
export function withoutDetail(tally: string): string {
  return tally
    .split(SEPARATOR)
    .filter((text) => /^\d*q/i.test(text))
    .join(SEPARATOR);
}
