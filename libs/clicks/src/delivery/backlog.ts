import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createDataDir, Settings } from '@keywell/config';
import { isBadData } from '@keywell/database';
import { BackgroundJob, within } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { writeFile } from 'atomically';
import { batch as batchSchema, sizeOf, type Batch } from '../batch.js';
import { ClickThread } from '../click-thread.js';
import { metrics, reportBacklog } from '../metrics.js';
import { ClickLog } from '../storing/click-log.js';
import { ClickQueue } from './click-queue.js';

const LAST_TRY_MS = 3_000;

interface Waiting {
  batch: Batch;
  size: number;
  /** `sent` may have arrived already, so it must stay as it is. `full` is totals that no merge can shrink. */
  state: 'detailed' | 'totals' | 'full' | 'sent';
  file?: string;
}

/**
 * Batches on their way to the queue, or without one to the database, oldest first.
 *
 * Holds CLICK_BACKLOG_MB. Past that the oldest lose their detail, and only when none has any left are clicks
 * dropped. What is here at a stop is saved in DATA_DIR for the next start. A crash loses it.
 */
@Injectable()
export class Backlog implements OnModuleInit {
  private readonly job = new BackgroundJob('Delivering clicks', 100, (signal) => this.deliver(signal));
  private readonly waiting: Waiting[] = [];
  private size = 0;
  private readonly maxSize: number;
  private readonly folder: string;

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly queue: ClickQueue,
    private readonly store: ClickLog,
    private readonly thread: ClickThread,
  ) {
    this.maxSize = settings.CLICK_BACKLOG_MB * 2 ** 20;
    this.folder = join(settings.DATA_DIR, 'clicks');
  }

  async onModuleInit(): Promise<void> {
    const names = await readdir(this.folder).catch(() => []);
    for (const file of names
      .filter((name) => name.endsWith('.json'))
      .sort()
      .map((name) => join(this.folder, name))) {
      try {
        this.push({
          batch: batchSchema.parse(JSON.parse(await readFile(file, 'utf8'))),
          state: 'sent',
          file,
        });
      } catch (err) {
        log.warn({ err }, `The clicks in ${file} could not be read, and were left there`);
      }
    }
    this.job.start();
  }

  async add(batch: Batch): Promise<void> {
    this.push({ batch, state: 'detailed' });
    while (this.size > this.maxSize) await this.shed();
    this.report();
  }

  async close(): Promise<void> {
    const deadline = AbortSignal.timeout(LAST_TRY_MS);
    // A store that hangs is not waited for. A batch that is saved and arrives after all still counts once.
    await within(
      LAST_TRY_MS,
      this.job.stop().then(() => this.deliver(deadline)),
    ).catch(() => undefined);
    const unsaved = this.waiting.filter(({ file }) => !file);
    if (unsaved.length === 0) return;
    createDataDir(this.settings.DATA_DIR, 'clicks');
    for (const { batch } of unsaved)
      await writeFile(join(this.folder, `${batch.madeAt}-${batch.id}.json`), JSON.stringify(batch));
    log.warn(`Clicks that could not be delivered were saved in ${this.folder} for the next start`);
  }

  private push(entry: Omit<Waiting, 'size'>): void {
    const size = sizeOf(entry.batch);
    this.waiting.push({ ...entry, size });
    this.size += size;
  }

  private async deliver(signal: AbortSignal): Promise<void> {
    this.report();
    while (this.waiting.length > 0 && !signal.aborted) {
      const oldest = this.waiting[0]!;
      oldest.state = 'sent';
      await (this.queue.isOn ? this.queue.add(oldest.batch) : this.append(oldest.batch));
      this.remove([oldest]);
      if (oldest.file) await rm(oldest.file, { force: true });
    }
  }

  private async append(batch: Batch): Promise<void> {
    try {
      await this.store.append(batch);
    } catch (error) {
      // Trying again would hold up every later batch for good.
      if (!isBadData(error)) throw error;
      metrics.dropped.inc({ what: 'click' }, batch.clicks);
      log.error(
        `The database refused ${batch.clicks} clicks, which were dropped: ${(error as Error).message}`,
      );
    }
  }

  private async shed(): Promise<void> {
    let size = 0;
    const run = this.waiting.filter(
      (entry) =>
        (entry.state === 'detailed' || entry.state === 'totals') &&
        (size += entry.size) - entry.size < this.maxSize / 8,
    );
    if (run.length === 0) {
      const newest = this.waiting.at(-1)!;
      metrics.dropped.inc({ what: 'click' }, newest.batch.clicks);
      return this.remove([newest]);
    }
    // Out of the list while the thread works, so that none of them is delivered as well.
    const place = this.waiting.indexOf(run[0]!);
    this.remove(run);
    const clicksOf = (entries: Waiting[]): number =>
      entries.reduce((sum, { batch }) => sum + batch.clicks, 0);
    const slots = await this.thread.run(
      'shed',
      run.flatMap(({ batch }) => batch.slots),
    );
    metrics.dropped.inc({ what: 'detail' }, clicksOf(run.filter(({ state }) => state === 'detailed')));
    const batch = { id: randomUUID(), madeAt: run[0]!.batch.madeAt, clicks: clicksOf(run), slots };
    this.push({ batch, state: run.length === 1 && run[0]!.state === 'totals' ? 'full' : 'totals' });
    this.waiting.splice(place, 0, this.waiting.pop()!);
  }

  private remove(entries: Waiting[]): void {
    for (const entry of entries) {
      const index = this.waiting.indexOf(entry);
      if (index >= 0) this.size -= this.waiting.splice(index, 1)[0]!.size;
    }
  }

  private report(): void {
    reportBacklog('memory', this.size, this.waiting[0]?.batch.madeAt);
  }
}
