import type { Command } from 'commander';

export function addDatabaseCommands(program: Command): void {
  const db = program.command('db').description('work on the database itself, not through a server');
  db.helpCommand(true);
}
