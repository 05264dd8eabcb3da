import { hotCounter, type Cell } from '@keywell/telemetry';

const cellOf = hotCounter(
  'keywell_link_lookups_total',
  'Look-ups of links for redirects, by where and how they ended',
  ['tier', 'result'],
);

export function lookupsIn(
  tier: 'memory' | 'redis' | 'replica' | 'primary',
): Record<'hit' | 'miss' | 'error', Cell> {
  const [hit, miss, error] = ['hit', 'miss', 'error'].map((result) => cellOf({ tier, result }));
  return { hit: hit!, miss: miss!, error: error! };
}
