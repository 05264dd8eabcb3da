import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { BackgroundJob } from '@keywell/scheduling';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ClickThread } from '../click-thread.js';
import { Backlog } from '../delivery/backlog.js';
import { QUARTER_MS } from '../lines.js';
import { metrics } from '../metrics.js';

const CHUNK_CLICKS = 500;
const BATCH_MS = 400;
/** How many chunks may wait for the thread before new clicks lose their detail, and before they are lost. */
const DETAIL_UP_TO = 200;
const CLICKS_UP_TO = 800;

/**
 * Takes note of clicks for the thread to make sense of. A redirect waits for nothing here.
 *
 * Holds 100,000 clicks in full and 300,000 more without detail, and past that drops them. A crash loses the
 * last half second.
 */
@Injectable()
export class ClickRecorder implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly job = new BackgroundJob('Packing clicks', BATCH_MS, () => this.flush());
  private chunk = '';
  private clicks = 0;
  private hasDetail = true;

  constructor(
    private readonly thread: ClickThread,
    private readonly backlog: Backlog,
  ) {}

  /** Fields end with a line break, which no header can hold. Packer reads them. */
  record(linkKey: string, accountId: number, { method, headers, socket }: IncomingMessage): void {
    const isMachine =
      method === 'HEAD' || headers['sec-purpose'] !== undefined || headers.purpose !== undefined;
    const agent = headers['user-agent']?.slice(0, 400) ?? '';
    // Without detail the agent still goes along, to tell people from bots.
    const detail = this.hasDetail
      ? `${socket.remoteAddress ?? ''}\n${headers['x-forwarded-for']?.slice(-200).toString() ?? ''}\n${headers.referer?.slice(0, 270) ?? ''}`
      : '-\n\n';
    this.chunk += `${linkKey}\n${accountId}\n${Math.floor(Date.now() / QUARTER_MS)}\n${isMachine ? '1' : ''}\n${agent}\n${detail}\n`;
    if (++this.clicks === CHUNK_CLICKS) this.handOver();
  }

  async onApplicationBootstrap(): Promise<void> {
    // Fails the start if the thread can't, as with a bad GEOIP_PATH.
    await this.flush();
    this.job.start();
  }

  // The first hook of a stop, so that the clicks are safe before any other job waits for a database that hangs.
  async onModuleDestroy(): Promise<void> {
    await this.job.stop();
    await this.flush();
    await this.backlog.close();
  }

  private handOver(): void {
    const { chunk, clicks } = this;
    const lose = (): void => metrics.dropped.inc({ what: 'click' }, clicks);
    metrics.captured.inc(clicks);
    if (this.thread.load >= CLICKS_UP_TO) lose();
    else {
      if (!this.hasDetail) metrics.dropped.inc({ what: 'detail' }, clicks);
      this.thread.run('absorb', chunk).catch(lose);
    }
    this.chunk = '';
    this.clicks = 0;
    this.hasDetail = this.thread.load < DETAIL_UP_TO;
  }

  private async flush(): Promise<void> {
    if (this.clicks > 0) this.handOver();
    const packed = await this.thread.run('pack');
    this.hasDetail ||= this.clicks === 0;
    if (packed) await this.backlog.add({ id: randomUUID(), madeAt: Date.now(), ...packed });
  }
}
