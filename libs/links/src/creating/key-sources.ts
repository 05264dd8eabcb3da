import { Settings, Tokens } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { KeyClient, type ClaimOptions, type ClaimResult } from '@keywell/key-client';
import { log } from '@keywell/telemetry';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Gauge } from 'prom-client';
import type { Domain } from '../domains/domain-schemas.js';
import { Domains } from '../domains/domains.js';
import type { Draft } from './order.js';

/** Enough to ride out a restart of the KGS when links come slowly. The buffer grows with the rate. */
const MIN_BATCH = 1_000;

/** The URL API's key clients, one for each pool in use. */
@Injectable()
export class KeySources implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly clients = new Map<string, KeyClient>();

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly tokens: Tokens,
    private readonly domains: Domains,
  ) {
    const gauge = new Gauge({
      name: 'keywell_key_buffer_keys',
      help: 'Keys that the API can use without the KGS',
      labelNames: ['pool'],
      collect: () => this.clients.forEach((client, pool) => gauge.set({ pool }, client.buffered)),
    });
  }

  get buffered(): number {
    return this.clientOf(null).buffered;
  }

  onApplicationBootstrap(): void {
    this.clientOf(null).prefetch();
    this.checkPool(this.settings.KEY_POOL).catch((err: unknown) =>
      log.warn({ err }, 'KEY_POOL has no keys for the API yet'),
    );
  }

  onApplicationShutdown(): void {
    for (const client of this.clients.values()) client.close();
  }

  /** Gives a code to each draft that has no alias. */
  async assign(drafts: Draft[]): Promise<void> {
    const links = drafts.filter(({ isAlias }) => !isAlias).map(({ link }) => link);
    for (const id of new Set(links.map(({ domain_id }) => domain_id))) {
      const onDomain = links.filter(({ domain_id }) => domain_id === id);
      const keys = await this.clientOf(this.domains.withId(id).pool)
        .takeMany(onDomain.length)
        .catch(unavailable);
      onDomain.forEach((link, i) => (link.code = keys[i]!));
    }
  }

  claim({ pool, id }: Domain, codes: string[], options: Omit<ClaimOptions, 'scope'>): Promise<ClaimResult[]> {
    return this.clientOf(pool)
      .claim(codes, { ...options, scope: String(id) })
      .catch(unavailable);
  }

  /** Refuses a pool that the API could not take keys from. */
  async checkPool(pool: string): Promise<void> {
    const client = this.connect(pool);
    try {
      await client.lease(1);
    } catch (error) {
      if ((error as Refusal).kind === 'unavailable') unavailable(error);
      throw new Refusal('invalid', 'pool_unusable', `pool: ${(error as Refusal).message}`);
    } finally {
      client.close();
    }
  }

  private clientOf(pool: string | null): KeyClient {
    pool ??= this.settings.KEY_POOL;
    return this.clients.get(pool) ?? this.clients.set(pool, this.connect(pool)).get(pool)!;
  }

  private connect(pool: string): KeyClient {
    const { KGS_ADDRESS: address, kgsClientTls: tls } = this.settings;
    return new KeyClient({ address, tls, pool, token: this.tokens.kgs, minBatch: MIN_BATCH });
  }
}

// Whatever the KGS refused, the fault is not the REST caller's, and its address is none of their business.
function unavailable(cause: unknown): never {
  const { code, retryAfterSeconds } = cause as Refusal;
  const message = `No codes can be had from the key service (${code})`;
  throw new Refusal('unavailable', 'keys_unavailable', message, { cause, retryAfterSeconds });
}
