import type { Command } from 'commander';
import { clientCommand, type Output } from '../command.js';
import { callAdmin } from '../grpc.js';
import { print } from '../output.js';

export function addWordCommands(program: Command): void {
  const words = program.command('words').description('reserve words, so that no pool leases or grants them');

  clientCommand(words, 'add <words...>', 'reserve words, in any letter case').action(
    async (words: string[], options: Output) =>
      print(options, await callAdmin('AddReservedWords', { words })),
  );
  clientCommand(words, 'remove <words...>', 'free words').action(async (words: string[], options: Output) =>
    print(options, await callAdmin('RemoveReservedWords', { words })),
  );
  clientCommand(words, 'list', 'list the reserved words').action(async (options: Output) =>
    print(options, await callAdmin('ListReservedWords', {})),
  );
}
