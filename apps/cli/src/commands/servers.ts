import type { Command } from 'commander';
import type { Parts } from '../serve.js';

async function serve(parts: Parts): Promise<void> {
  await (await import('../serve.js')).serve(parts);
}

export function addServerCommands(program: Command): void {
  program
    .command('start')
    .description('run everything in one process, on the embedded database unless DATABASE_URL is set')
    .action(() => serve({ kgs: true, api: true, worker: !!process.env.CLICK_QUEUE_URL, embedded: true }));

  program
    .command('kgs')
    .description('run the Key Generation Service')
    .option('--embedded', 'use the embedded database in DATA_DIR instead of DATABASE_URL')
    .action(({ embedded }: Parts) => serve({ kgs: true, embedded }));

  program
    .command('api')
    .description('run the URL API, on DATABASE_URL')
    .option(
      '--redirect-only',
      'serve only redirects: it needs no KGS, and DATABASE_URL may be a read-only replica',
    )
    .action(({ redirectOnly }: Parts) => serve({ api: true, redirectOnly }));

  program
    .command('worker')
    .description('store the clicks that come through CLICK_QUEUE_URL')
    .action(() => serve({ worker: true }));
}
