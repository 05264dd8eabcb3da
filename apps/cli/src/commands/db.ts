import type { Command } from 'commander';
import { addDistributeCommand } from './distribute.js';

function loadBackups(): Promise<typeof import('../backups.js')> {
  // Loading the schemas and opening the database come before the first progress bar.
  if (process.stderr.isTTY) console.error('Starting…');
  return import('../backups.js');
}

export function addDatabaseCommands(program: Command): void {
  const db = program.command('db').description('work on the database itself, not through a server');

  db.command('backup <file>')
    .description('save links, accounts, clicks and pools in a new file. Stop an embedded Keywell first')
    .action(async (path: string) => (await loadBackups()).backUpTo(path));

  db.command('restore <file>')
    .description('load a backup into DATABASE_URL, or else into the embedded database')
    .option('--replace', 'discard the data that is there')
    .action(async (path: string, { replace }: { replace?: boolean }) =>
      (await loadBackups()).restoreFrom(path, !!replace),
    );

  addDistributeCommand(db);
}
