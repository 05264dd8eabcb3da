import type { Caller } from '@keywell/accounts';
import { statsSchemas } from '@keywell/clicks';
import { linkSchemas as schemas, LinkStats } from '@keywell/links';
import { toCsv } from '@keywell/transfer';
import { Controller, Get, Param, Query, StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route, Who } from '../http/route.js';

type Stats = statsSchemas.Stats & Partial<schemas.AccountStats>;

@ApiTags('Statistics')
@Controller('api')
export class StatsController {
  constructor(private readonly stats: LinkStats) {}

  @Get('links/:code/stats')
  @Route('read', "A link's clicks, as JSON or CSV", { reply: statsSchemas.stats, produces: ['text/csv'] })
  async ofLink(
    @Who() caller: Caller,
    @Param('code') code: string,
    @Query({ schema: schemas.linkStatsQuery }) query: schemas.LinkStatsQuery,
  ): Promise<Stats | StreamableFile> {
    return inFormat(await this.stats.ofLink(caller, code, query), query);
  }

  @Get('stats')
  @Route('read', "An account's clicks, with its top links, as JSON or CSV", {
    reply: schemas.accountStats,
    produces: ['text/csv'],
  })
  async ofAccount(
    @Who() caller: Caller,
    @Query({ schema: schemas.accountStatsQuery }) query: schemas.AccountStatsQuery,
  ): Promise<Stats | StreamableFile> {
    return inFormat(await this.stats.ofAccount(caller, query), query);
  }
}

function inFormat(stats: Stats, { format, bots }: statsSchemas.StatsQuery): Stats | StreamableFile {
  if (format === 'json') return stats;
  const topRow = (section: string, name: string, count: number): unknown[] => [
    section,
    name,
    ...(bots ? ['', count] : [count, '']),
  ];
  const rows = [
    ['section', 'name', 'clicks', 'bot_clicks'],
    ['total', '', stats.clicks, stats.bot_clicks],
    ...stats.series.map(({ start, clicks, bot_clicks }) => ['series', start, clicks, bot_clicks]),
    ...(['countries', 'referrers', 'browsers', 'systems', 'devices'] as const).flatMap((section) =>
      stats[section].map(({ name, clicks }) => topRow(section, name, clicks)),
    ),
    ...(stats.top_links ?? []).map(({ short_url, clicks }) => topRow('top_links', short_url, clicks)),
  ];
  return new StreamableFile(Buffer.from(toCsv(rows)), {
    type: 'text/csv; charset=utf-8',
  });
}
