import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import type { BackgroundJob } from './background-job.js';

/** A provider whose job runs for as long as its application does. */
export abstract class BackgroundService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  protected abstract readonly job: BackgroundJob;

  onApplicationBootstrap(): void {
    this.job.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.job.stop();
  }
}
