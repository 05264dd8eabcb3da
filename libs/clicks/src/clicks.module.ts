import type { Schema } from '@keywell/database';
import { Module } from '@nestjs/common';
import { ClickRecorder } from './capture/click-recorder.js';
import { ClickThread } from './click-thread.js';
import { Backlog } from './delivery/backlog.js';
import { ClickQueue } from './delivery/click-queue.js';
import { QueueConsumer } from './delivery/queue-consumer.js';
import { ApiJobs, WorkerJobs } from './jobs.js';
import { CreateClicks1798761600000 } from './migrations/create-clicks.js';
import { ClickTotals } from './reading/click-totals.js';
import { Statistics } from './reading/statistics.js';
import { ClickLog } from './storing/click-log.js';
import { Compactor } from './storing/compactor.js';
import { Folder } from './storing/folder.js';
import { Rollups } from './storing/rollups.js';

export const clicksSchema: Schema = {
  name: 'clicks',
  migrations: [CreateClicks1798761600000],
  shardKeys: { log: 'slot', quarters: 'slot', days: 'slot', totals: 'slot', batches: null },
};

const storing = [ClickThread, ClickQueue, ClickLog, Rollups, Folder, Compactor];
const services = [ClickRecorder, Statistics, ClickTotals];

/** The API's side: it captures clicks and reads them back, and without a queue it also stores them. */
@Module({ providers: [...storing, ...services, Backlog, ApiJobs], exports: services })
export class ClicksModule {}

/** A worker's side: it stores what the queue brings. */
@Module({ providers: [...storing, QueueConsumer, WorkerJobs] })
export class ClickWorkerModule {}
