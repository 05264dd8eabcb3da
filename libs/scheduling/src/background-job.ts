import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@keywell/telemetry';

/** Repeats a task with a pause between runs. It outlives failures, and logs each run of them once. */
export class BackgroundJob {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;

  constructor(
    private readonly name: string,
    private readonly pauseMs: number,
    private readonly task: (signal: AbortSignal) => Promise<unknown>,
  ) {}

  start(): void {
    this.running = this.repeat(this.stopping.signal);
  }

  /** Waits for the run in progress. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async repeat(signal: AbortSignal): Promise<void> {
    let failing = false;
    while (!signal.aborted) {
      try {
        await this.task(signal);
        if (failing) log.info(`${this.name} works again`);
        failing = false;
      } catch (err) {
        if (!failing) log.warn({ err }, `${this.name} failed and will keep trying`);
        failing = true;
      }
      await sleep(this.pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }
}
