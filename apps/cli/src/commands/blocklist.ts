import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { blocklistSchemas } from '@keywell/abuse';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, type Output } from '../command.js';
import { more, print, table } from '../output.js';
import { rest } from '../rest.js';
import { withPaging } from './links.js';

const HOSTS = '/api/admin/blocked-hosts';
const feedPath = (feed: string): string => `/api/admin/blocklist-feeds/${encodeURIComponent(feed)}`;

export function addBlocklistCommands(program: Command): void {
  const blocklist = program.command('blocklist').description('block destination hosts');

  clientCommand(
    blocklist,
    'add <hosts...>',
    'block hosts and their subdomains, and take down the links to them',
  ).action(async (hosts: string[], options: Output) =>
    print(options, await rest('POST', HOSTS, { body: { hosts } })),
  );
  clientCommand(blocklist, 'remove <host>', 'unblock a host, and bring its links back').action(
    async (host: string, options: Output) =>
      print(options, await rest('DELETE', `${HOSTS}/${encodeURIComponent(host)}`), () => `Removed ${host}`),
  );
  withPaging(clientCommand(blocklist, 'list', 'list the blocked hosts'))
    .option('--search <text>', 'part of a host')
    .action(async (options: Output) => {
      const page = await rest<blocklistSchemas.HostPage>('GET', HOSTS, { query: fieldsOf(options) });
      print(options, page, () => table(page.hosts, 'host', 'by_admin', 'feeds') + more(page.next_cursor));
    });
  clientCommand(
    blocklist,
    'load <feed> <file>',
    "replace a named feed's hosts with those of a hosts file",
  ).action(async (feed: string, path: string, options: Output) =>
    print(options, await rest('PUT', feedPath(feed), { file: Readable.from([await readFile(path)]) })),
  );
  clientCommand(blocklist, 'unload <feed>', "unblock a feed's hosts").action(
    async (feed: string, options: Output) =>
      print(options, await rest('DELETE', feedPath(feed)), () => `Removed feed ${feed}`),
  );
}
