import { log } from '@keywell/telemetry';
import type { Cluster, DNSLookupFunction, Redis, RedisOptions } from 'ioredis';

/** Commands that are made together travel together, on a Cluster as one pipeline for each node. */
const SENDING = { enableOfflineQueue: false, enableAutoPipelining: true };

const retryDelay = (attempt: number): number => Math.min(attempt * 100, 1_000);

/**
 * A Redis that may be away: commands fail at once instead of queueing, and it reconnects by itself. One URL
 * may lead to a single server or to any node of a Cluster, and several are nodes of a Cluster.
 */
export class RedisConnection {
  private current?: Redis | Cluster;
  private isKnown = false;
  private isClosed = false;
  private hasWarned = false;

  constructor(private readonly urls: string[]) {
    void this.open();
  }

  get isReady(): boolean {
    return this.isKnown && this.current!.status === 'ready';
  }

  get client(): Redis | Cluster {
    if (!this.isReady) throw new Error('Redis is not connected');
    return this.current!;
  }

  close(): void {
    this.isClosed = true;
    this.current?.disconnect();
  }

  private async open(): Promise<void> {
    // Loaded only by those who use Redis.
    const { Cluster, Redis } = await import('ioredis');
    const nodes = this.urls.map((url) => new URL(url));
    const options = {
      ...credentialsOf(nodes[0]!),
      commandTimeout: 2_000,
      // Drops a connection that has gone silent, with the commands that wait on it.
      socketTimeout: 3_000,
      connectTimeout: 2_000,
      maxRetriesPerRequest: 0,
    };
    const openCluster = (): void => {
      const seeds = nodes.map(({ hostname, port }) => ({
        host: hostname.replace(/^\[|\]$/g, ''),
        port: Number(port || 6379),
      }));
      const retries = { clusterRetryStrategy: retryDelay, maxRedirections: 3, slotsRefreshInterval: 2_000 };
      // ioredis would turn each name into an address, which its certificate doesn't have.
      const dnsLookup: DNSLookupFunction = (name, found) => found(null, name);
      this.use(new Cluster(seeds, { dnsLookup, redisOptions: options, ...SENDING, ...retries }));
      this.isKnown = true;
    };
    if (nodes.length > 1) return openCluster();

    const single = new Redis(this.urls[0]!, {
      ...options,
      ...SENDING,
      retryStrategy: retryDelay,
      // After a failover the name leads to the new master, while this connection is to the old one.
      reconnectOnError: ({ message }) => message.includes('READONLY'),
    });
    this.use(single);
    single.on('ready', () => {
      const learn = (info: string): void =>
        info.includes('cluster_enabled:1') ? openCluster() : void (this.isKnown = true);
      single.info('cluster').then(learn, () => this.isClosed || single.disconnect(true));
    });
  }

  private use(client: Redis | Cluster): void {
    this.current?.disconnect();
    this.current = client;
    client.on('ready', () => (this.hasWarned = false));
    client.on('error', (err: Error) => {
      if (!this.hasWarned) log.warn({ err }, 'Redis is not available');
      this.hasWarned = true;
    });
    if (this.isClosed) client.disconnect();
  }
}

function credentialsOf({
  protocol,
  username,
  password,
}: URL): Pick<RedisOptions, 'username' | 'password' | 'tls'> {
  return {
    username: decodeURIComponent(username) || undefined,
    password: decodeURIComponent(password) || undefined,
    tls: protocol === 'rediss:' ? {} : undefined,
  };
}
