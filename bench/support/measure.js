import { readFileSync } from 'node:fs';

export const median = (values) => percentile(values, 0.5);

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

export const number = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
export const percent = (share) => `${Math.round(share * 100)}%`;

export function report(name, result) {
  console.log(`${name.padEnd(52)} ${result}`);
}

/** A figure from wrong replies is no figure. */
export function check(condition, message) {
  if (!condition) throw new Error(`Check failed: ${message}`);
}

/** Milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timings(count, work) {
  const all = [];
  for (let i = 0; i < count; i++) all.push(await timed(() => work(i)));
  return all;
}

/** Alternates a ceiling and a subject, which each give `{ rate, p99 }`, and reports the round with the median ratio. */
export async function compare(name, ceiling, subject, rounds = 3) {
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const [limit, own] = [await ceiling(), await subject()];
    results.push({ ...own, limit: limit.rate, ratio: own.rate / limit.rate });
  }
  const { rate, limit, ratio, p99 } = results.sort((a, b) => a.ratio - b.ratio)[rounds >> 1];
  report(
    name,
    `${number(rate)}/s, ${percent(ratio)} of ${number(limit)}/s${p99 ? `, p99 ${number(p99)} ms` : ''}`,
  );
}

export function peakMegabytes({ child }) {
  return Math.round(
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1_024,
  );
}
