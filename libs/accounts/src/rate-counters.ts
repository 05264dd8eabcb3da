import { SharedRedis } from '@keywell/redis';
import { Injectable } from '@nestjs/common';
import { RateLimiterMemory, RateLimiterRedis, type RateLimiterRes } from 'rate-limiter-flexible';

// They only count, as each key has a limit of its own.
const OPTIONS = { points: Number.MAX_SAFE_INTEGER, duration: 60, keyPrefix: 'rate' };

/** Counts in windows of a minute: for all instances in Redis, and for this one alone while there is none. */
@Injectable()
export class RateCounters {
  private readonly own = new RateLimiterMemory(OPTIONS);
  private shared?: RateLimiterRedis;

  constructor(private readonly redis: SharedRedis) {}

  get(key: string): Promise<RateLimiterRes | null> {
    return this.use((counters) => counters.get(key));
  }

  add(key: string, count: number): Promise<RateLimiterRes> {
    return this.use((counters) => (count < 0 ? counters.reward(key, -count) : counters.consume(key, count)));
  }

  private async use<Result>(
    work: (counters: RateLimiterMemory | RateLimiterRedis) => Promise<Result>,
  ): Promise<Result> {
    const result = await this.redis.attempt((storeClient) =>
      work((this.shared ??= new RateLimiterRedis({ ...OPTIONS, storeClient }))),
    );
    return result === undefined ? work(this.own) : result;
  }
}
