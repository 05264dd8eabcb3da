import type { Pool } from '@keywell/kgs-proto';
import { Counter, Gauge } from 'prom-client';

const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> =>
  new Counter({ name: `keywell_kgs_${name}_total`, help, labelNames });
const gauge = <Label extends string>(name: string, help: string, ...labelNames: Label[]): Gauge<Label> =>
  new Gauge({ name: `keywell_kgs_pool_${name}`, help, labelNames });

export const metrics = {
  leased: counter('leased_keys', 'Keys that this replica handed out', 'pool', 'client'),
  claims: counter('claims', 'Keys that this replica was asked to claim', 'pool', 'outcome'),
  generated: counter('generated_keys', 'Keys that this replica stored', 'pool'),
  timeTravels: counter(
    'time_travels',
    'Times that this replica found the database gone back in time',
    'pool',
  ),
};

const keys = gauge('keys', 'Keys of the pool, by state', 'pool', 'state');
const usedShare = gauge('used_ratio', 'Share of the key space that is used', 'pool');
const leaseRate = gauge('lease_rate', 'Keys leased a second, averaged over about an hour', 'pool');
const timeLeft = gauge('seconds_until_exhausted', 'Time left at the lease rate', 'pool');
const paused = gauge('paused', '1 while the pool waits for an admin to skip ahead', 'pool');

export function reportPool(status: Pool): void {
  const pool = status.name;
  for (const state of ['unused', 'leased', 'claimed', 'skipped', 'dropped', 'remaining'] as const) {
    keys.set({ pool, state }, status[state]);
  }
  usedShare.set({ pool }, status.used_share);
  leaseRate.set({ pool }, status.lease_rate);
  timeLeft.set({ pool }, status.seconds_until_exhausted ?? Infinity);
  paused.set({ pool }, Number(status.state === 'POOL_STATE_PAUSED'));
}
