import { Settings } from '@keywell/config';
import { RedisConnection } from '@keywell/redis';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Batch } from '../batch.js';

// The braces keep these on one node of a Cluster.
const STREAM = '{keywell:clicks}';
const BYTES = `${STREAM}:bytes`;
const SET_ASIDE = `${STREAM}:set-aside`;
const GROUP = 'workers';
/** Entries are taken over by how long they have waited, so all workers can go by one name. */
const CONSUMER = 'worker';

const MAX_BYTES = 256 * 2 ** 20;
const TAKE_OVER_MS = 3_000;

// Refuses instead of trimming: the sender still has the batch, and can shed its detail or wait.
const ADD = `
  if redis.call('XLEN', KEYS[1]) == 0 then redis.call('SET', KEYS[2], 0) end
  if tonumber(redis.call('GET', KEYS[2]) or 0) >= ${MAX_BYTES} then return redis.error_reply('The click queue is full') end
  redis.call('XADD', KEYS[1], '*', 'batch', ARGV[1])
  redis.call('INCRBY', KEYS[2], #ARGV[1])`;

const FINISH = `
  redis.call('XACK', KEYS[1], '${GROUP}', ARGV[1])
  if redis.call('XDEL', KEYS[1], ARGV[1]) == 1 then redis.call('DECRBY', KEYS[2], ARGV[2]) end`;

const MEASURE = `
  local oldest = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
  return oldest and {redis.call('GET', KEYS[2]), oldest[1]} or {}`;

export interface Delivery {
  id: string;
  text: string;
}

type Entry = [id: string, fields: string[] | null];

/** The Redis Stream between the APIs and the workers. It holds up to 256 MB, and then refuses batches. */
@Injectable()
export class ClickQueue implements OnApplicationShutdown {
  private readonly redis?: RedisConnection;

  constructor(@Inject(Settings) { CLICK_QUEUE_URL }: Settings) {
    this.redis = CLICK_QUEUE_URL && new RedisConnection(CLICK_QUEUE_URL);
  }

  get isOn(): boolean {
    return this.redis !== undefined;
  }

  async add(batch: Batch): Promise<void> {
    await this.redis!.client.eval(ADD, 2, STREAM, BYTES, JSON.stringify(batch));
  }

  /** First what another worker took and never finished, and else what is new. Waits a moment for that. */
  async receive(): Promise<Delivery[]> {
    const { client } = this.redis!;
    try {
      let [, entries] = (await client.xautoclaim(STREAM, GROUP, CONSUMER, TAKE_OVER_MS, '0', 'COUNT', 4)) as [
        string,
        Entry[],
      ];
      if (entries.length === 0) {
        const streams = await client.xreadgroup(
          'GROUP',
          GROUP,
          CONSUMER,
          'COUNT',
          4,
          'BLOCK',
          500,
          'STREAMS',
          STREAM,
          '>',
        );
        entries = streams?.[0]?.[1] ?? [];
      }
      return entries.map(([id, fields]) => ({ id, text: fields?.[1] ?? '' }));
    } catch (error) {
      if (!(error as Error).message.startsWith('NOGROUP')) throw error;
      // This fails if another worker was first, which is as good.
      await client.xgroup('CREATE', STREAM, GROUP, '0', 'MKSTREAM').catch(() => undefined);
      return [];
    }
  }

  async finish({ id, text }: Delivery): Promise<void> {
    await this.redis!.client.eval(FINISH, 2, STREAM, BYTES, id, Buffer.byteLength(text));
  }

  /** Keeps the last hundred batches that could not be applied, for someone to look at. */
  async setAside({ text }: Delivery, reason: string): Promise<void> {
    await this.redis!.client.xadd(SET_ASIDE, 'MAXLEN', 100, '*', 'batch', text, 'reason', reason);
  }

  async measure(): Promise<{ bytes: number; oldest?: number }> {
    const [bytes, id] = (await this.redis!.client.eval(MEASURE, 2, STREAM, BYTES)) as (string | null)[];
    return { bytes: Number(bytes ?? 0), oldest: id ? parseInt(id) : undefined };
  }

  onApplicationShutdown(): void {
    this.redis?.close();
  }
}
