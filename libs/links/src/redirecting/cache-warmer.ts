import { ClickTotals } from '@keywell/clicks';
import { within } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Injectable } from '@nestjs/common';
import { parseKey } from '../link-record.js';
import { LinkCache } from './link-cache.js';

const MAX_LINKS = 20_000;
const TIME_LIMIT_MS = 3_000;

/** Loads the most clicked links, so that a new instance neither floods the database nor depends on it. */
@Injectable()
export class CacheWarmer {
  isDone = false;

  constructor(
    private readonly totals: ClickTotals,
    private readonly cache: LinkCache,
  ) {}

  async warm(): Promise<void> {
    await within(TIME_LIMIT_MS, this.load()).catch((err: unknown) =>
      log.warn({ err }, 'The cache was not fully warmed'),
    );
    this.isDone = true;
  }

  private async load(): Promise<void> {
    const keys = (await this.totals.busiest(MAX_LINKS)).map(parseKey);
    for (let start = 0; start < keys.length && !this.isDone; start += 1_000) {
      await Promise.all(keys.slice(start, start + 1_000).map((key) => this.cache.load(key)));
    }
  }
}
