import type { accountSchemas } from '@keywell/accounts';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, wholeNumber, wholeNumberOrNone, type Output } from '../command.js';
import { more, print, table } from '../output.js';
import { rest } from '../rest.js';
import { withPaging } from './links.js';

const ACCOUNTS = '/api/admin/accounts';

export function addAccountCommands(program: Command): void {
  const accounts = program
    .command('accounts')
    .description('create and suspend accounts, and set their limits');
  const forAccount = (verb: string, description: string): Command =>
    clientCommand(accounts, verb, description).argument('<id>', "the account's id", wholeNumber);
  const patch = async (id: number, options: Output, body: object): Promise<void> =>
    print(options, await rest('PATCH', `${ACCOUNTS}/${id}`, { body }));

  withLimits(
    clientCommand(accounts, 'create <name>', 'create an account and show its first API key, once'),
  ).action(async (name: string, options: Output) =>
    print(options, await rest('POST', ACCOUNTS, { body: { name, ...fieldsOf(options) } })),
  );
  withPaging(clientCommand(accounts, 'list', 'list the accounts')).action(async (options: Output) => {
    const page = await rest<accountSchemas.AccountPage>('GET', ACCOUNTS, { query: fieldsOf(options) });
    const columns = [
      'id',
      'name',
      'suspended',
      'link_count',
      'max_links',
      'stored_bytes',
      'max_bytes',
    ] as const;
    print(options, page, () => table(page.accounts, ...columns) + more(page.next_cursor));
  });
  clientCommand(accounts, 'get', "show an account's usage and limits")
    .argument('[id]', 'your own if left out', wholeNumber)
    .action(async (id: number | undefined, options: Output) =>
      print(options, await rest('GET', id === undefined ? '/api/me' : `${ACCOUNTS}/${id}`)),
    );
  withLimits(forAccount('update', "change an account's name or limits"))
    .option('--name <name>', 'its new name')
    .action((id: number, options: Output) => patch(id, options, fieldsOf(options)));
  forAccount('suspend', 'stop its API keys from working. Its links still redirect').action(
    (id: number, options: Output) => patch(id, options, { suspended: true }),
  );
  forAccount('resume', 'lift a suspension').action((id: number, options: Output) =>
    patch(id, options, { suspended: false }),
  );

  addApiKeyCommands(program.command('api-keys').description("create and revoke an account's API keys"));
}

function addApiKeyCommands(keys: Command): void {
  const inAccount = (usage: string, description: string): Command =>
    clientCommand(keys, usage, description).option(
      '--account-id <id>',
      'for the admin: the account',
      wholeNumber,
    );

  inAccount('create <name>', 'create an API key and show it, once')
    .option('--read-only', 'let it change nothing')
    .action(async (name: string, options: Output) =>
      print(options, await rest('POST', '/api/keys', { body: { name, ...fieldsOf(options) } })),
    );
  inAccount('list', 'list the API keys').action(async (options: Output) => {
    const list = await rest<accountSchemas.ApiKeyList>('GET', '/api/keys', { query: fieldsOf(options) });
    print(options, list, () => table(list.api_keys, 'id', 'name', 'read_only', 'created_at'));
  });
  clientCommand(keys, 'revoke', 'revoke an API key')
    .argument('<id>', "the key's id", wholeNumber)
    .action(async (id: number, options: Output) =>
      print(options, await rest('DELETE', `/api/keys/${id}`), () => `Revoked key ${id}`),
    );
}

function withLimits(command: Command): Command {
  return command
    .option('--max-links <links>', 'its quota of links, or none', wholeNumberOrNone)
    .option('--max-bytes <bytes>', 'its quota of stored bytes, or none', wholeNumberOrNone)
    .option('--requests-per-minute <requests>', 'its rate limit, or none', wholeNumberOrNone);
}
