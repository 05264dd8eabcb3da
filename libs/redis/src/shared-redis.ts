import { Settings } from '@keywell/config';
import { BackgroundJob, BackgroundService, within } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Cluster, Redis } from 'ioredis';
import { Gauge } from 'prom-client';
import { RedisConnection } from './redis-connection.js';

const TIMEOUT_MS = 200;

/**
 * The Redis at REDIS_URL, which everything can do without. One time-out opens a breaker, so that nobody else
 * waits, and it closes when every master answers a ping in the background.
 */
@Injectable()
export class SharedRedis extends BackgroundService implements OnApplicationShutdown {
  protected readonly job = new BackgroundJob('Reaching REDIS_URL', 250, () => this.probe());
  private readonly connection?: RedisConnection;
  /** At first too, since a Cluster's nodes are connected only when they are used. */
  private isBroken = true;
  private warnedAt = 0;

  constructor(@Inject(Settings) { REDIS_URL }: Settings) {
    super();
    if (!REDIS_URL) return;
    this.connection = new RedisConnection(REDIS_URL);
    const gauge: Gauge = new Gauge({
      name: 'keywell_redis_up',
      help: 'Whether the shared cache and rate limits are in use',
      collect: () => gauge.set(Number(this.isUp)),
    });
  }

  get isUp(): boolean {
    return !this.isBroken && this.connection?.isReady === true;
  }

  /** Undefined when Redis is not set, is away, or fails. */
  async attempt<Result>(work: (client: Redis | Cluster) => Promise<Result>): Promise<Result | undefined> {
    if (!this.isUp) return undefined;
    try {
      return await within(TIMEOUT_MS, work(this.connection!.client));
    } catch (err) {
      // A Redis that refuses a command, as when it is full, keeps nobody waiting.
      if ((err as Error).name !== 'ReplyError') this.isBroken = true;
      if (Date.now() - this.warnedAt > 60_000) {
        this.warnedAt = Date.now();
        log.warn({ err }, 'A command to REDIS_URL failed');
      }
      return undefined;
    }
  }

  onApplicationShutdown(): void {
    this.connection?.close();
  }

  private async probe(): Promise<void> {
    if (!this.isBroken || !this.connection?.isReady) return;
    const { client } = this.connection;
    const masters = 'nodes' in client ? client.nodes('master') : [client];
    await within(TIMEOUT_MS, Promise.all(masters.map((master) => master.ping())));
    this.isBroken = false;
  }
}
