import { readSettings } from '@keywell/config';
import type { Placement } from '@keywell/database';
import type { Command } from 'commander';
import { clientCommand, type Output } from '../command.js';
import { print, table } from '../output.js';

export function addDistributeCommand(db: Command): void {
  clientCommand(db, 'distribute', 'shard links and clicks over the workers of a Citus cluster')
    .option('--plan', 'only list each table with its shard key, if it has one')
    .action(async (options: Output & { plan?: boolean }) => {
      const tables = await placeTables(options.plan);
      print(options, { tables }, () =>
        tables.length > 0 ? table(tables, 'table', 'shard_key') : 'Everything is sharded already.',
      );
    });
}

async function placeTables(isPlan?: boolean): Promise<Placement[]> {
  const [{ distribute, placementsOf }, { linksSchema }, { clicksSchema }] = await Promise.all([
    import('@keywell/database'),
    import('@keywell/links'),
    import('@keywell/clicks'),
  ]);
  if (isPlan) return [linksSchema, clicksSchema].flatMap(placementsOf);

  const { DATABASE_URL, ANALYTICS_DATABASE_URL } = readSettings();
  if (!ANALYTICS_DATABASE_URL) {
    throw new Error("DATABASE_URL: must name a Citus coordinator. The embedded database can't be sharded");
  }
  return [
    ...(DATABASE_URL ? await distribute(linksSchema, DATABASE_URL) : []),
    ...(await distribute(clicksSchema, ANALYTICS_DATABASE_URL)),
  ];
}
