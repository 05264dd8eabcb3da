import { Refusal } from '@keywell/errors';
import type { PoolRecord } from './pool-record.js';

export function poolNotFound(name: string): Refusal {
  return new Refusal('not_found', 'pool_not_found', `There is no pool named "${name}"`);
}

export function poolExhausted(name: string, left: string, wanted: number): Refusal {
  return new Refusal(
    'exhausted',
    'pool_exhausted',
    `Pool "${name}" has ${left}, fewer than the ${wanted} asked for`,
  );
}

export function poolPaused({ name, paused_by }: Pick<PoolRecord, 'name' | 'paused_by'>): Refusal {
  return new Refusal(
    'wrong_state',
    'pool_paused',
    `Pool "${name}" is paused because ${paused_by}, so it could repeat keys. Choose an N of many times the keys ` +
      'used since the data was copied, with any that were skipped and 1,000 for each client, replica and restart. ' +
      `To skip a random N to 2N and resume, run: keywell pools skip N --pool ${name}`,
  );
}
