import { isBadData } from '@keywell/database';
import { BackgroundJob } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Injectable } from '@nestjs/common';
import { ZodError } from 'zod';
import { batch } from '../batch.js';
import { metrics } from '../metrics.js';
import { ClickLog } from '../storing/click-log.js';
import { ClickQueue, type Delivery } from './click-queue.js';

/** Applies the queue's batches. One leaves the queue only once it is stored or set aside. */
@Injectable()
export class QueueConsumer {
  readonly job = new BackgroundJob('Applying clicks from the queue', 200, async (signal) => {
    while (!signal.aborted) for (const delivery of await this.queue.receive()) await this.apply(delivery);
  });

  constructor(
    private readonly queue: ClickQueue,
    private readonly store: ClickLog,
  ) {}

  private async apply(delivery: Delivery): Promise<void> {
    try {
      await this.store.append(batch.parse(JSON.parse(delivery.text)));
    } catch (error) {
      // Any other failure is the database's, not the batch's, and so the batch stays for another try.
      if (!(error instanceof SyntaxError || error instanceof ZodError || isBadData(error))) throw error;
      await this.queue.setAside(delivery, (error as Error).message.slice(0, 500));
      metrics.dropped.inc({ what: 'set_aside' });
      log.error(`Entry ${delivery.id} of the click queue can't be applied, and was set aside`);
    }
    await this.queue.finish(delivery);
  }
}
