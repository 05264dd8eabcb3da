import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { linkSchemas } from '@keywell/links';
import type { transferSchemas } from '@keywell/transfer';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, repeated, wholeNumber, type Output } from '../command.js';
import { withNewFile } from '../new-file.js';
import { fields, print } from '../output.js';
import { withProgress } from '../progress.js';
import { cutShort, jsonLines, send } from '../rest.js';
import { withFilters } from './links.js';

type Event<Type> = Extract<transferSchemas.ImportEvent, { type: Type }>;

export function addTransferCommands(program: Command): void {
  clientCommand(
    program,
    'import <file>',
    "import links from another shortener's export, a spreadsheet or a list of URLs",
  )
    .option('--dry-run', 'change nothing, and report what would happen')
    .option('--out <file>', 'write the input to a new CSV file, with a short_url column')
    .option(
      '--map <field=column>',
      'a column that is not known by its name, such as url=Website. Repeat for more',
      repeated,
    )
    .option('--date-order <order>', 'dmy or mdy, for dates such as 03/04/2026')
    .option('--timezone <zone>', 'of dates that have none, UTC if left out')
    .option('--encoding <name>', 'such as windows-1252, UTF-8 if left out')
    .option('--domain <host>', 'the short domain for rows that name none, or one that is not registered')
    .option('--account-id <id>', 'for the admin: the account that gets the links', wholeNumber)
    .action(async (path: string, { out, ...options }: Output & { out?: string; dryRun?: boolean }) => {
      if (out && options.dryRun)
        throw new Error("--out can't be used with --dry-run, which makes no short URLs");
      const { type, ...report } = await (out
        ? withNewFile(out, (write) => importFile(path, options, write))
        : importFile(path, options));
      print(options, report, describe);
      if (report.conflicts + report.invalid > 0) process.exitCode = 1;
    });

  withFilters(program.command('export').description('write links to standard output'))
    .option('--format <format>', 'csv or jsonl', 'csv')
    .option('--json', 'the same as --format jsonl')
    .action(async (options: Output) => {
      const response = await send('GET', '/api/export', {
        query: { ...fieldsOf(options), ...(options.json && { format: 'jsonl' }) },
      });
      await pipeline(response, process.stdout, { end: false }).catch(() => Promise.reject(cutShort()));
    });

  const retention = program.command('retention').description('archive or purge old links');
  const actions = [
    ['archive', 'take links that nobody has clicked for a while out of lists and search'],
    ['purge', 'erase the destination, meta and history of links that were deleted or expired a while ago'],
  ] as const;
  for (const [action, description] of actions) {
    clientCommand(retention, action, description)
      .requiredOption('--days <days>', 'how long a while is', wholeNumber)
      .option('--dry-run', 'change nothing, and count the links')
      .action(async (options: Output & { dryRun?: boolean }) => {
        let last: linkSchemas.RetentionProgress = { examined: 0, changed: 0 };
        for await (last of jsonLines<linkSchemas.RetentionProgress>(
          await send('POST', '/api/admin/retention', { body: { action, ...fieldsOf(options) } }),
        )) {
          if (process.stderr.isTTY)
            process.stderr.write(`\r${last.examined.toLocaleString('en')} links examined\r`);
        }
        print(
          options,
          last,
          () =>
            `${options.dryRun ? `Would ${action}` : `${action[0]!.toUpperCase()}${action.slice(1)}d`} ${last.changed} of the ${last.examined} links examined.`,
        );
      });
  }
}

async function importFile(
  path: string,
  options: Output,
  write?: (text: string) => Promise<void>,
): Promise<Event<'summary'>> {
  const events = jsonLines<transferSchemas.ImportEvent>(
    await upload(path, { ...fieldsOf(options), echo: !!write }).catch((error: Error) => {
      throw Object.assign(error, { message: withFlags(error.message) });
    }),
  );
  const plan = (await events.next()).value as Event<'plan'>;
  return withProgress(plan.rows, 'rows', async (report, say) => {
    for await (const event of events) {
      if (event.type === 'summary') return event;
      if (event.type === 'progress') report(event.rows);
      if (event.type === 'csv') await write!(event.text);
      if (event.type === 'problem') say(`Line ${event.line}: ${withFlags(event.detail)}`);
    }
    throw cutShort();
  });
}

/** The server checks the file as it arrives, so a large one gets a bar of its own. */
async function upload(path: string, query: Record<string, unknown>): Promise<IncomingMessage> {
  const file = createReadStream(path);
  await once(file, 'open');
  const megabytes = Math.floor((await stat(path)).size / 1e6);
  const sending = (): Promise<IncomingMessage> =>
    send('POST', '/api/import', { query, file, accept: 'application/x-ndjson' });
  if (megabytes < 5) return sending();
  return withProgress(megabytes, 'MB checked', (report) => {
    const timer = setInterval(() => report(Math.floor(file.bytesRead / 1e6)), 100);
    return sending().finally(() => clearInterval(timer));
  });
}

/** A refusal names options as REST does, and may quote the file, which must not reach the terminal raw. */
function withFlags(detail: string): string {
  return detail
    .replaceAll(/`(\w+)`/g, (_match, option: string) => `--${option.replace('_', '-')}`)
    .replaceAll(/\p{Cc}/gu, '?');
}

function describe({ dry_run, columns, problems, ...counts }: transferSchemas.ImportReport): string {
  const read = Object.entries(columns).map(([field, column]) =>
    field === column ? field : `${field}=${column}`,
  );
  const text = fields({ columns: read, ...counts }).replaceAll(/[^\P{Cc}\n]/gu, '?');
  return dry_run ? `${text}\n\nThis was a dry run. Nothing was changed.` : text;
}
