import { Worker } from 'node:worker_threads';
import { Settings } from '@keywell/config';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Tasks, ThreadSettings } from './thread-tasks.js';

/** Runs the work on clicks that takes time, one task after another, away from the thread that redirects. */
@Injectable()
export class ClickThread implements OnApplicationShutdown {
  private worker?: Worker;
  private readonly waiting: { resolve: (result: never) => void; reject: (error: unknown) => void }[] = [];

  constructor(@Inject(Settings) private readonly settings: Settings) {}

  /** How many tasks have yet to finish. */
  get load(): number {
    return this.waiting.length;
  }

  run<Name extends keyof Tasks>(
    name: Name,
    ...parameters: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    return new Promise((resolve, reject) => {
      (this.worker ??= this.start()).postMessage({ name, parameters });
      this.waiting.push({ resolve, reject });
    });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.worker?.terminate();
  }

  // If the thread dies its tasks fail, and the next one starts another.
  private start(): Worker {
    const { GEOIP_PATH, TRUSTED_PROXIES } = this.settings;
    let failure = new Error('The thread for clicks has stopped');
    return new Worker(new URL('thread-tasks.js', import.meta.url), {
      workerData: { GEOIP_PATH, TRUSTED_PROXIES } satisfies ThreadSettings,
    })
      .on('message', ({ result, error }: { result: never; error?: unknown }) => {
        const { resolve, reject } = this.waiting.shift()!;
        if (error) reject(error);
        else resolve(result);
      })
      .on('error', (error) => (failure = error))
      .on('exit', () => {
        this.worker = undefined;
        for (const { reject } of this.waiting.splice(0)) reject(failure);
      });
  }
}
