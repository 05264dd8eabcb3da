import { parseInput, Refusal } from '@keywell/errors';
import {
  keyService,
  MAX_LEASE_KEYS,
  requests,
  type ClaimKeysResponse,
  type LeaseKeysResponse,
} from '@keywell/kgs-proto';
import { KeyBuffer } from './key-buffer.js';
import { Replicas, type ConnectionOptions } from './replicas.js';

const MAX_TAKE = 1_000_000;

export interface KeyClientOptions extends ConnectionOptions {
  /** `default` unless given. */
  pool?: string;
  /** The fewest keys to fetch at a time, 100 unless given. More outlast a longer outage; fewer waste less. */
  minBatch?: number;
  /** How long one replica has to answer, 3,000 unless given. */
  deadlineMs?: number;
}

export interface ClaimOptions {
  holder: string;
  scope?: string;
  validateOnly?: boolean;
}

export interface ClaimResult {
  key: string;
  outcome: 'granted' | 'taken' | 'leased' | 'reserved' | 'invalid';
}

/** Takes and claims the keys of one pool. Every failure is a Refusal. */
export class KeyClient {
  private readonly replicas: Replicas;
  private readonly buffer: KeyBuffer;
  private readonly pool: string;
  private readonly deadlineMs: number;

  constructor({ pool = '', minBatch = 100, deadlineMs = 3_000, ...connection }: KeyClientOptions) {
    checkCount('minBatch', minBatch, MAX_LEASE_KEYS);
    this.replicas = new Replicas(connection);
    this.buffer = new KeyBuffer((count) => this.lease(count), minBatch);
    this.pool = pool;
    this.deadlineMs = deadlineMs;
  }

  /** How many keys can be taken without the KGS. */
  get buffered(): number {
    return this.buffer.size;
  }

  /** Starts to fill the buffer before the first key is needed. */
  prefetch(): void {
    this.buffer.prefetch();
  }

  async take(): Promise<string> {
    return this.buffer.takeNow() ?? (await this.buffer.takeMany(1))[0]!;
  }

  /** Returns all `count` keys, or takes none. */
  async takeMany(count: number): Promise<string[]> {
    checkCount('count', count, MAX_TAKE);
    return this.buffer.takeMany(count);
  }

  /** One LeaseKeys call, past the buffer, for a program that knows how many keys it needs. */
  async lease(count: number): Promise<string[]> {
    checkCount('count', count, MAX_LEASE_KEYS);
    return (
      await this.replicas.call<LeaseKeysResponse>(
        keyService.LeaseKeys!,
        { pool: this.pool, count },
        this.deadlineMs,
      )
    ).keys;
  }

  async claim(
    keys: string[],
    { holder, scope = '', validateOnly = false }: ClaimOptions,
  ): Promise<ClaimResult[]> {
    const request = parseInput(requests.ClaimKeys, {
      pool: this.pool,
      keys,
      holder,
      scope,
      validate_only: validateOnly,
    });
    const { results } = await this.replicas.call<ClaimKeysResponse>(
      keyService.ClaimKeys!,
      request,
      this.deadlineMs,
    );
    return results.map(({ key, outcome }) => ({
      key,
      outcome: outcome.slice('CLAIM_OUTCOME_'.length).toLowerCase() as ClaimResult['outcome'],
    }));
  }

  close(): void {
    this.buffer.close();
    this.replicas.close();
  }
}

function checkCount(name: string, count: number, max: number): void {
  if (Number.isInteger(count) && count >= 1 && count <= max) return;
  throw new Refusal('invalid', 'invalid_request', `${name} must be a whole number from 1 to ${max}`);
}
