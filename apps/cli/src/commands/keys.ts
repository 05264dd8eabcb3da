import { pipeline } from 'node:stream/promises';
import type { KeyClient } from '@keywell/key-client';
import { Option, type Command } from 'commander';
import { clientCommand, wholeNumber, type Output } from '../command.js';
import { callAdmin, withKeyClient } from '../grpc.js';
import { withNewFile } from '../new-file.js';
import { fields, print, table } from '../output.js';
import { withProgress } from '../progress.js';

const BATCH = 100_000;

export interface PoolChoice extends Output {
  pool: string;
}

export const poolOption = (): Option => new Option('--pool <name>', 'the pool').default('default');

export function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description('lease, claim and inspect keys');

  clientCommand(keys, 'lease', 'take new keys, one to a line')
    .argument('<count>', 'how many', wholeNumber)
    .addOption(poolOption())
    .option('--out <file>', 'write them to a new file, with progress')
    .action(async (count: number, { pool, out, json }: PoolChoice & { out?: string }) => {
      await withKeyClient(pool, (client) =>
        out ? leaseToFile(client, count, out) : leaseToOutput(client, count, json),
      );
      if (out)
        print({ json }, { count, file: out }, () => `Wrote ${count.toLocaleString('en')} keys to ${out}`);
    });

  clientCommand(
    keys,
    'claim <keys...>',
    'give chosen keys to a holder for good. Fails unless all are granted',
  )
    .requiredOption('--holder <name>', 'who they are for')
    .option('--scope <name>', 'a key has one holder in each scope')
    .option('--validate-only', 'report the outcomes and claim nothing')
    .addOption(poolOption())
    .action(
      async (
        wanted: string[],
        options: PoolChoice & { holder: string; scope?: string; validateOnly?: boolean },
      ) => {
        const results = await withKeyClient(options.pool, (client) => client.claim(wanted, options));
        print(options, { results }, () => table(results, 'key', 'outcome'));
        if (results.some(({ outcome }) => outcome !== 'granted')) process.exitCode = 1;
      },
    );

  clientCommand(keys, 'inspect <key>', 'tell what has become of a key')
    .addOption(poolOption())
    .action(async (key: string, options: PoolChoice) => {
      print(
        options,
        await callAdmin('InspectKey', { pool: options.pool, key }),
        ({ state, lease, claims }) => {
          const summary = fields({
            state: state.replace('KEY_STATE_', '').replace('_', ' ').toLowerCase(),
            ...lease,
          });
          return claims.length > 0
            ? `${summary}\n\n${table(claims, 'client', 'holder', 'scope', 'claimed_at')}`
            : summary;
        },
      );
    });
}

async function leaseToOutput(client: KeyClient, count: number, json?: boolean): Promise<void> {
  async function* text(): AsyncGenerator<string> {
    let before = '{"keys":[';
    for await (const batch of batches(client, count)) {
      yield json ? before + JSON.stringify(batch).slice(1, -1) : `${batch.join('\n')}\n`;
      before = ',';
    }
    if (json) yield ']}\n';
  }
  await pipeline(text, process.stdout, { end: false });
}

function leaseToFile(client: KeyClient, count: number, path: string): Promise<void> {
  return withNewFile(path, (write) =>
    withProgress(count, 'keys', async (report) => {
      let written = 0;
      for await (const batch of batches(client, count)) {
        await write(`${batch.join('\n')}\n`);
        report((written += batch.length));
      }
    }),
  );
}

async function* batches(client: KeyClient, count: number): AsyncGenerator<string[]> {
  if (count === 0) throw new Error('count: must be at least 1');
  let leased = 0;
  try {
    do {
      const batch = await client.lease(Math.min(count - leased, BATCH));
      leased += batch.length;
      yield batch;
    } while (leased < count);
  } catch (error) {
    if (leased > 0) (error as Error).message += `. The first ${leased} keys were leased and written`;
    throw error;
  }
}
