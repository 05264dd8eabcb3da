// Mixed load for MINUTES (20) on both databases at once. It compares the first third of the run with the last.
import { setTimeout as sleep } from 'node:timers/promises';
import { check, median, number, report } from './support/measure.js';
import { startMixedLoad } from './support/mixed-load.js';
import { embedded, onPostgres } from './support/product.js';
import { watch } from './support/vital-signs.js';

const MINUTES = Number(process.env.MINUTES ?? 20);
const SAMPLES = 60;
/** Long enough to fill the caches and connection pools, and for clicks to be folded once. */
const WARM_UP_MS = 40_000;
const settings = { TRUSTED_PROXIES: '127.0.0.1' };

// Each rule gives the highest figure that the last third may have, from the first third's.
const level = (factor, slack) => ({ of: median, limit: (first) => first * factor + slack });
const floor = (factor, slack) => ({ ...level(factor, slack), of: (values) => Math.min(...values) });
const peakBelow = (bound) => ({ of: (values) => Math.max(...values), limit: () => bound });
const steadyGrowth = { ...level(1.5, 2), of: (values) => values.at(-1) - values[0], note: ' added' };

/** The first rule that matches a sign applies, so a table that is not named here must stay flat. */
const RULES = [
  [/ RSS, MB$/, level(1.15, 30)],
  // What is left after a collection.
  [/ heap, MB$/, floor(1.15, 10)],
  [/ handles$/, level(1, 10)],
  // The embedded database keeps its files open, and a table gains some as it grows.
  [/ file descriptors$/, level(1.2, 10)],
  [/ output, KB$/, level(1, 1)],
  // max_wal_size, and a few of the embedded database's checkpoints.
  [/^PostgreSQL: write-ahead log/, peakBelow(1_100)],
  [/^embedded: write-ahead log/, peakBelow(160)],
  // These keep a row for each link, change, lease, batch of clicks, or link and quarter-hour.
  [
    / (links\.(links|link_tags|link_changes|search_index)|kgs\.used_keys|clicks\.(batches|quarters)),/,
    steadyGrowth,
  ],
  // Rows pass through these, and their space is free again only after a vacuum.
  [/ (kgs\.unused_keys|links\.search_backlog|clicks\.log),/, level(1.5, 16)],
  [/, MB$/, level(1.25, 1)],
];

export default async function soak() {
  check(MINUTES > 0, 'MINUTES must be a number above 0');
  const products = { PostgreSQL: await onPostgres(settings), embedded: await embedded(settings) };
  const started = [];
  for (const [name, api] of Object.entries(products))
    started.push({ name, takeSample: await watch(api), stop: await startMixedLoad(api) });
  const runs = await Promise.all(started.map(run));

  const faults = [];
  for (const { name, samples, calls } of runs) {
    for (const { action, done, failed, error } of calls) {
      report(
        `${name}: ${action}`,
        `${number(done)} right, ${failed} wrong${error ? `: ${error.message}` : ''}`,
      );
      if (failed > 0) faults.push(`${name}: ${action} failed`);
    }
    for (const sign of Object.keys(samples[0])) {
      const values = samples.map((sample) => sample[sign]);
      if (!holds(`${name}: ${sign}`, values)) faults.push(`${name}: ${sign} grew`);
    }
  }
  check(faults.length === 0, faults.join('; '));
}

async function run({ name, takeSample, stop }) {
  await sleep(WARM_UP_MS);
  const samples = [];
  while (samples.length < SAMPLES) {
    const [sample] = await Promise.all([takeSample(), sleep((MINUTES * 60_000) / SAMPLES)]);
    samples.push(sample);
  }
  return { name, samples, calls: await stop() };
}

function holds(sign, values) {
  const [, { of, limit, note = '' }] = RULES.find(([pattern]) => pattern.test(sign));
  const [first, last] = [of(values.slice(0, SAMPLES / 3)), of(values.slice(-SAMPLES / 3))];
  const isWithin = last <= limit(first);
  report(
    sign + note,
    `${number(first)}, then ${number(last)}, ${isWithin ? 'within' : 'OVER'} ${number(limit(first))}`,
  );
  return isWithin;
}
