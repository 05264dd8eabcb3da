// What ClickThread runs.
import { parentPort, workerData } from 'node:worker_threads';
import { Packer } from './capture/packer.js';
import { Visitors } from './capture/visitors.js';
import { bySlot, Lines } from './lines.js';
import { summarize } from './reading/summary.js';
import { withoutDetail } from './tally.js';

export interface ThreadSettings {
  GEOIP_PATH?: string;
  TRUSTED_PROXIES?: string[];
}

const packer = new Packer(new Visitors(workerData as ThreadSettings));

const tasks = {
  absorb: (visits: string) => packer.absorb(visits),
  pack: () => packer.pack(),
  /** Several batches' slots as one, with only totals and series. */
  shed: (slots: string[]) =>
    bySlot(new Lines().read(slots.filter(Boolean).join('\n'), withoutDetail).write()),
  /** One line for each subject and period. */
  merge: (text: string, alwaysTidy: boolean) => new Lines().read(text).write(alwaysTidy).join('\n'),
  summarize,
};

export type Tasks = typeof tasks;

parentPort!.on('message', ({ name, parameters }: { name: keyof Tasks; parameters: unknown[] }) => {
  try {
    parentPort!.postMessage({
      result: (tasks[name] as (...parameters: unknown[]) => unknown)(...parameters),
    });
  } catch (error) {
    parentPort!.postMessage({ error });
  }
});
