import { writeFile } from 'node:fs/promises';
import type { linkSchemas } from '@keywell/links';
import { InvalidArgumentError, type Command } from 'commander';
import { clientCommand, fieldsOf, repeated, wholeNumber, type Output } from '../command.js';
import { more, print, table } from '../output.js';
import { rest, send } from '../rest.js';

interface LinkOptions extends Output {
  domain?: string;
  tag?: string[];
}

export function linkPath(code: string): string {
  if (code !== '' && !code.includes('/')) return `/api/links/${encodeURIComponent(code)}`;
  throw new Error(
    "code: must be a link's code, which is the last part of its short URL. --domain names a second domain",
  );
}

export function addLinkCommands(program: Command): void {
  withFields(clientCommand(program, 'shorten <url>', 'shorten a URL and print the short one'))
    .option('--alias <alias>', 'the code to use, instead of a generated one')
    .option('--domain <host>', 'the short domain')
    .option('--reuse-existing', "return the account's live link to this URL, if it has one")
    .action(async (long_url: string, { alias, tag, ...options }: LinkOptions & { alias?: string }) => {
      const body = { long_url, custom_alias: alias, tags: tag, ...fieldsOf(options) };
      print(
        options,
        await rest<linkSchemas.Link>('POST', '/api/shorten', { body }),
        (link) => link.short_url,
      );
    });

  const links = program.command('links').description('list, edit and delete links');
  const forLink = (verb: string, description: string): Command =>
    clientCommand(links, `${verb} <code>`, description).option('--domain <host>', "the link's short domain");
  const patch = async (code: string, options: LinkOptions, body: object): Promise<void> =>
    print(options, await rest('PATCH', linkPath(code), { query: { domain: options.domain }, body }));

  withPaging(withFilters(clientCommand(links, 'list', 'list links, newest first'))).action(
    async (options: Output) => {
      const page = await rest<linkSchemas.LinkPage>('GET', '/api/links', { query: fieldsOf(options) });
      print(
        options,
        page,
        () =>
          table(page.links, 'short_url', 'state', 'clicks', 'created_at', 'long_url') +
          more(page.next_cursor),
      );
    },
  );

  forLink('get', 'show a link').action(async (code: string, options: LinkOptions) =>
    print(options, await rest('GET', linkPath(code), { query: fieldsOf(options) })),
  );

  withFields(forLink('edit', "change a link. An empty value ('') clears a field"))
    .option('--long-url <url>', 'the new destination')
    .option('--archived', 'take it out of lists and search')
    .option('--no-archived', 'bring it back')
    .option('--no-forward-query', 'stop adding the query')
    .action((code: string, { domain, tag, ...options }: LinkOptions) =>
      patch(code, { ...options, domain }, { tags: tag?.filter(Boolean), ...fieldsOf(options) }),
    );
  forLink('disable', 'make a link answer 410').action((code: string, options: LinkOptions) =>
    patch(code, options, { disabled: true }),
  );
  forLink('enable', 'make a disabled link work again').action((code: string, options: LinkOptions) =>
    patch(code, options, { disabled: false }),
  );

  forLink('delete', 'delete a link for good').action(async (code: string, options: LinkOptions) =>
    print(
      options,
      await rest('DELETE', linkPath(code), { query: fieldsOf(options) }),
      () => `Deleted ${code}`,
    ),
  );

  withPaging(forLink('history', 'show who changed a link, from what, and when')).action(
    async (code: string, options: LinkOptions) => {
      const page = await rest<linkSchemas.History>('GET', `${linkPath(code)}/history`, {
        query: fieldsOf(options),
      });
      print(
        options,
        page,
        () =>
          table(page.changes, 'changed_at', 'actor', 'action', 'before', 'after') + more(page.next_cursor),
      );
    },
  );

  forLink('qr', "save a link's QR code")
    .requiredOption('--out <file>', 'a new .svg or .png file')
    .option('--size <pixels>', 'its width', wholeNumber)
    .action(async (code: string, { out, ...options }: LinkOptions & { out: string }) => {
      const format = out.split('.').at(-1)!.toLowerCase();
      const image = await send('GET', `${linkPath(code)}/qr`, { query: { format, ...fieldsOf(options) } });
      await writeFile(out, image, { flag: 'wx' });
      print(options, { file: out }, () => `Wrote ${out}`);
    });
}

function withFields(command: Command): Command {
  return command
    .option('--title <text>', 'a title')
    .option('--tag <tag>', 'a tag. Repeat for more: together they replace any it had', repeated)
    .option(
      '--meta <name=value>',
      'an entry of meta. Repeat for more: together they replace any it had',
      metaEntry,
    )
    .option('--starts-at <time>', 'when it begins to work, such as 2030-01-31T12:00:00Z')
    .option('--expires-at <time>', 'when it stops working')
    .option('--expired-url <url>', 'where visitors go after that')
    .option('--redirect-status <status>', '301, 302, 307 or 308', wholeNumber)
    .option('--forward-query', "add a visit's query string to the destination");
}

export function withFilters(command: Command): Command {
  return command
    .option('--search <text>', 'part of a code, URL or title')
    .option('--tag <tag>', 'only with this tag')
    .option('--domain <host>', 'only on this short domain')
    .option('--state <state>', 'active, scheduled, expired, disabled or deleted')
    .option('--archived', 'only archived links')
    .option('--from <date>', 'the first UTC day of creation, or a time')
    .option('--to <date>', 'the last UTC day of creation, or a time')
    .option('--account-id <id>', "for the admin: only this account's", wholeNumber);
}

export function withPaging(command: Command): Command {
  return command
    .option('--limit <rows>', 'the size of the page', wholeNumber)
    .option('--cursor <cursor>', 'where the last page ended');
}

function metaEntry(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  if (text === '') return {};
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('It must be name=value.');
  return { ...earlier, [text.slice(0, equals)]: text.slice(equals + 1) };
}
