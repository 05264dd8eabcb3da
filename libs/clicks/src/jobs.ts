import { BackgroundJob } from '@keywell/scheduling';
import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { ClickQueue } from './delivery/click-queue.js';
import { QueueConsumer } from './delivery/queue-consumer.js';
import { reportBacklog } from './metrics.js';
import { Compactor } from './storing/compactor.js';
import { Folder } from './storing/folder.js';

abstract class Jobs implements OnApplicationBootstrap, BeforeApplicationShutdown {
  constructor(private readonly jobs: BackgroundJob[]) {}

  onApplicationBootstrap(): void {
    for (const job of this.jobs) job.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.jobs.map((job) => job.stop()));
  }
}

/** With a queue the API leaves storing to the workers. It watches the queue, which matters most when none runs. */
@Injectable()
export class ApiJobs extends Jobs {
  constructor(queue: ClickQueue, folder: Folder, compactor: Compactor) {
    const watch = new BackgroundJob('Measuring the click queue', 1_000, async () => {
      const { bytes, oldest } = await queue.measure();
      reportBacklog('queue', bytes, oldest);
    });
    super(queue.isOn ? [watch] : [folder.job, compactor.job]);
  }
}

@Injectable()
export class WorkerJobs extends Jobs {
  constructor(consumer: QueueConsumer, folder: Folder, compactor: Compactor) {
    super([consumer.job, folder.job, compactor.job]);
  }
}
