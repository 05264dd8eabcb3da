import type { Command } from 'commander';
import { addDistributeCommand } from './distribute.js';

export function addDatabaseCommands(program: Command): void {
  const db = program.command('db').description('work on the database itself, not through a server');
  db.helpCommand(true);
  addDistributeCommand(db);
}
