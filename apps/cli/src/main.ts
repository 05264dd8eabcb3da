import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addAccountCommands } from './commands/accounts.js';
import { addBlocklistCommands } from './commands/blocklist.js';
import { addClientCommands } from './commands/clients.js';
import { addDatabaseCommands } from './commands/db.js';
import { addDomainCommands } from './commands/domains.js';
import { addKeyCommands } from './commands/keys.js';
import { addLinkCommands } from './commands/links.js';
import { addPoolCommands } from './commands/pools.js';
import { addServerCommands } from './commands/servers.js';
import { addStatsCommand } from './commands/stats.js';
import { addTransferCommands } from './commands/transfer.js';
import { addWordCommands } from './commands/words.js';

const { version, description } = createRequire(import.meta.url)('keywell/package.json') as Record<
  string,
  string
>;
const wantsJson = process.argv.includes('--json');
const asJson = (code: string, message: string): string => JSON.stringify({ error: { code, message } });
const program = new Command('keywell')
  .version(version!)
  .description(description!)
  .showHelpAfterError(!wantsJson && 'Add --help for usage.')
  .configureOutput({
    outputError: (text, write) =>
      write(wantsJson ? `${asJson('usage', text.replace('error: ', '').trim())}\n` : text),
  });

addServerCommands(program.commandsGroup('Servers:'));
addDatabaseCommands(program);
addKeyCommands(program.commandsGroup('Keys, from the KGS at KGS_ADDRESS:'));
addPoolCommands(program);
addWordCommands(program);
addClientCommands(program);
addLinkCommands(program.commandsGroup('Links, from the API at KEYWELL_URL:'));
addStatsCommand(program);
addTransferCommands(program);
addAccountCommands(program);
addDomainCommands(program);
addBlocklistCommands(program);

// The reader has all that it wants, as with `| head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  const { message, code = 'failed' } = error as NodeJS.ErrnoException;
  console.error(wantsJson ? asJson(code, message) : `keywell: ${message}`);
  process.exit(1);
}
