import type { CreateClientResponse } from '@keywell/kgs-proto';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, repeated, wholeNumber, type Output } from '../command.js';
import { callAdmin } from '../grpc.js';
import { fields, print, table } from '../output.js';

type Permissions = Output & { pool?: string[] };

export function addClientCommands(program: Command): void {
  const clients = program.command('clients').description('give programs their own tokens for the KGS');

  withPermissions(clientCommand(clients, 'create <name>', 'create a client and show its token, once')).action(
    async (name: string, { pool: pools, ...options }: Permissions) =>
      print(options, await callAdmin('CreateClient', { name, pools, ...fieldsOf(options) }), withToken),
  );
  withPermissions(clientCommand(clients, 'update <name>', 'change what a client may do'))
    .option('--no-may-claim', 'stop it from claiming')
    .action(async (name: string, { pool: pools, ...options }: Permissions) =>
      print(options, (await callAdmin('UpdateClient', { name, pools, ...fieldsOf(options) })).client!),
    );
  clientCommand(clients, 'list', 'list the clients').action(async (options: Output) =>
    print(options, await callAdmin('ListClients', {}), (list) =>
      table(list.clients, 'name', 'pools', 'may_claim', 'keys_per_minute', 'revoked'),
    ),
  );
  clientCommand(
    clients,
    'rotate <name>',
    "replace a client's token, also a revoked one. It keeps its claims",
  ).action(async (name: string, options: Output) =>
    print(options, await callAdmin('RotateClientToken', { name }), withToken),
  );
  clientCommand(clients, 'revoke <name>', "end a client's token").action(
    async (name: string, options: Output) =>
      print(options, (await callAdmin('RevokeClient', { name })).client!),
  );
}

function withPermissions(command: Command): Command {
  return command
    .option(
      '--pool <name>',
      'a pool that it may use. Repeat for more. A new client has "default" otherwise',
      repeated,
    )
    .option('--keys-per-minute <keys>', 'its rate. 0 is no limit', wholeNumber)
    .option('--may-claim', 'let it claim keys, which reveals which keys are out');
}

function withToken({ client, token }: CreateClientResponse): string {
  return fields({ ...client, token });
}
