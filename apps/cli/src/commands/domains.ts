import type { domainSchemas } from '@keywell/links';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, type Output } from '../command.js';
import { print, table } from '../output.js';
import { rest } from '../rest.js';

export function addDomainCommands(program: Command): void {
  const domains = program.command('domains').description('add short domains, each with codes of its own');

  withSettings(clientCommand(domains, 'add <host>', 'add a short domain')).action(
    async (host: string, options: Output) =>
      print(options, await rest('POST', '/api/admin/domains', { body: { host, ...fieldsOf(options) } })),
  );
  withSettings(
    clientCommand(domains, 'update <host>', "change a domain. An empty value ('') clears a setting"),
  ).action(async (host: string, options: Output) =>
    print(
      options,
      await rest('PATCH', `/api/admin/domains/${encodeURIComponent(host)}`, { body: fieldsOf(options) }),
    ),
  );
  clientCommand(domains, 'list', 'list the short domains').action(async (options: Output) => {
    const list = await rest<domainSchemas.DomainList>('GET', '/api/domains');
    print(options, list, () =>
      table(list.domains, 'host', 'is_default', 'pool', 'root_url', 'not_found_url', 'fallback_url'),
    );
  });
}

function withSettings(command: Command): Command {
  return command
    .option('--pool <name>', 'the KGS pool of its codes')
    .option('--root-url <url>', 'where a visit to / goes')
    .option('--not-found-url <url>', 'where a visit to an unknown code goes')
    .option('--fallback-url <url>', 'the old provider, where an unknown code goes with its path');
}
