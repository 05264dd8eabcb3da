import type { Pool, RefillPoolResponse } from '@keywell/kgs-proto';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, wholeNumber, type Output } from '../command.js';
import { callAdmin, withAdmin } from '../grpc.js';
import { fields, print, table } from '../output.js';
import { withProgress } from '../progress.js';
import { poolOption, type PoolChoice } from './keys.js';

const UNITS = [
  ['years', 365.25 * 86_400],
  ['days', 86_400],
  ['hours', 3_600],
  ['minutes', 60],
] as const;

export function addPoolCommands(program: Command): void {
  const pools = program.command('pools').description('create, watch and refill pools of keys');

  clientCommand(pools, 'status', "show every pool's level, and what to do if one needs attention")
    .alias('list')
    .option('--pool <name>', 'show all about this pool')
    .action(async (options: Partial<PoolChoice>) => {
      if (options.pool) printPool(options, await callAdmin('GetPool', { pool: options.pool }));
      else print(options, await callAdmin('ListPools', {}), ({ pools }) => overview(pools));
    });

  withSettings(clientCommand(pools, 'create <name>', 'create a pool. Its alphabet and length never change'))
    .requiredOption('--length <characters>', 'the length of its keys', wholeNumber)
    .option(
      '--alphabet <alphabet>',
      'base62, base58, base36, crockford32, digits, or the characters',
      'base62',
    )
    .action(async (name: string, options: Output) =>
      printPool(options, await callAdmin('CreatePool', { name, ...fieldsOf(options) })),
    );

  withSettings(clientCommand(pools, 'update', "change a pool's settings"))
    .addOption(poolOption())
    .action(async (options: PoolChoice) =>
      printPool(options, await callAdmin('UpdatePool', fieldsOf(options))),
    );

  clientCommand(pools, 'refill', 'pre-generate more keys. Ctrl-C stops, and keeps those stored so far')
    .argument('<count>', 'how many', wholeNumber)
    .addOption(poolOption())
    .action(async (count: number, options: PoolChoice) => {
      print(
        options,
        await refill(options.pool, count),
        ({ generated, unused }) =>
          `Generated ${generated.toLocaleString('en')} keys. Pool "${options.pool}" has ${unused.toLocaleString('en')} unused.`,
      );
    });

  clientCommand(pools, 'skip', "give up a pool's next keys for good, and resume it if it is paused")
    .argument('<count>', 'how many', wholeNumber)
    .addOption(poolOption())
    .action(async (count: number, options: PoolChoice) =>
      printPool(options, await callAdmin('SkipAhead', { pool: options.pool, count })),
    );
}

function withSettings(command: Command): Command {
  return command
    .option('--low-mark <keys>', 'refill when fewer are unused', wholeNumber)
    .option('--high-mark <keys>', 'refill up to this many', wholeNumber)
    .option(
      '--restore-skip <keys>',
      'skip 1 to 2 times this many after a restore. 0 pauses instead',
      wholeNumber,
    );
}

function refill(pool: string, count: number): Promise<RefillPoolResponse> {
  return withAdmin(async (client) => {
    const updates = client.refill({ pool, count });
    // A refusal comes before the first update, and so before any bar is drawn.
    let last = (await updates.next()).value as RefillPoolResponse;
    return withProgress(count, 'keys', async (report) => {
      report(last.generated);
      for await (last of updates) report(last.generated);
      return last;
    });
  });
}

function printPool(options: Output, { pool }: { pool?: Pool }): void {
  print(options, pool!, (status) => [fields(inWords(status)), status.advice].filter(Boolean).join('\n\n'));
}

function overview(pools: Pool[]): string {
  const rows = table(
    pools.map(inWords),
    'name',
    'state',
    'unused',
    'leased',
    'claimed',
    'skipped',
    'used',
    'lease_rate',
    'exhausted_in',
  );
  return [rows, ...pools.map(({ advice }) => advice).filter(Boolean)].join('\n\n');
}

function inWords({
  state,
  advice: _advice,
  used_share,
  lease_rate,
  seconds_until_exhausted: seconds,
  ...rest
}: Pool): Record<string, unknown> {
  const digits = { maximumSignificantDigits: 3 };
  const [unit, size] = UNITS.find(([, size]) => (seconds ?? 0) >= 2 * size) ?? ['seconds', 1];
  return {
    ...rest,
    state: state.replace('POOL_STATE_', '').replace('_', ' ').toLowerCase(),
    used: used_share > 0 && used_share < 0.0001 ? '<0.01%' : `${Math.floor(used_share * 10_000) / 100}%`,
    lease_rate: `${lease_rate.toLocaleString('en', digits)}/s`,
    exhausted_in: seconds ? `${(seconds / size).toLocaleString('en', digits)} ${unit}` : null,
  };
}
