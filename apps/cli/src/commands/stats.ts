import { text } from 'node:stream/consumers';
import type { statsSchemas } from '@keywell/clicks';
import type { linkSchemas } from '@keywell/links';
import type { Command } from 'commander';
import { clientCommand, fieldsOf, wholeNumber, type Output } from '../command.js';
import { print, table } from '../output.js';
import { rest, send } from '../rest.js';
import { linkPath } from './links.js';

const BAR_WIDTH = 40;

type Stats = statsSchemas.Stats & Partial<linkSchemas.AccountStats>;

export function addStatsCommand(program: Command): void {
  clientCommand(program, 'stats [code]', "show a link's clicks, or without a code the account's")
    .option('--domain <host>', "the link's short domain")
    .option('--account-id <id>', 'for the admin: the account', wholeNumber)
    .option('--from <date>', 'the first day, or a time. The last 30 days if left out')
    .option('--to <date>', 'the last day, or a time')
    .option('--interval <interval>', 'hour, day, week or month')
    .option('--timezone <zone>', 'an IANA time zone, UTC if left out')
    .option('--top <rows>', 'the length of each top list', wholeNumber)
    .option('--bots', 'make the top lists count bots instead of people')
    .option('--csv', 'print CSV')
    .action(async (code: string | undefined, { csv, ...options }: Output & { csv?: boolean }) => {
      if (code === undefined && 'domain' in options) throw new Error("--domain needs a link's code");
      if (code !== undefined && 'accountId' in options)
        throw new Error("--account-id can't be used with a link's code");
      const path = code === undefined ? '/api/stats' : `${linkPath(code)}/stats`;
      const query = fieldsOf(options);
      if (csv)
        process.stdout.write(await text(await send('GET', path, { query: { ...query, format: 'csv' } })));
      else print(options, await rest<Stats>('GET', path, { query }), describe);
    });
}

function describe(stats: Stats): string {
  const most = Math.max(1, ...stats.series.map(({ clicks }) => clicks));
  const series = stats.series.map(({ start, ...counts }) => ({
    ...counts,
    [stats.interval]: start.slice(0, stats.interval === 'hour' ? 16 : 10).replace('T', ' '),
    ' ': '█'.repeat(Math.ceil((counts.clicks / most) * BAR_WIDTH)) || ' ',
  })) as Record<string, unknown>[];
  const tops = (['countries', 'referrers', 'browsers', 'systems', 'devices'] as const)
    .filter((section) => stats[section].length > 0)
    .map((section) =>
      table<Record<string, unknown>>(
        stats[section].map(({ name, clicks }) => ({ [section]: name, clicks })),
        section,
        'clicks',
      ),
    );
  return [
    `${stats.clicks.toLocaleString('en')} clicks, and ${stats.bot_clicks.toLocaleString('en')} by bots (${stats.timezone})`,
    table(series, stats.interval, 'clicks', 'bot_clicks', ' '),
    ...tops,
    ...(stats.top_links?.length ? [table(stats.top_links, 'short_url', 'clicks', 'long_url')] : []),
  ].join('\n\n');
}
