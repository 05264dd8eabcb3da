import { text } from 'node:stream/consumers';
import { Blocklist, blocklistSchemas as schemas } from '@keywell/abuse';
import { BlocklistEnforcer } from '@keywell/links';
import { Body, Controller, Delete, Get, Param, Post, Put, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Route } from '../http/route.js';
import { upTo } from '../http/upload.js';

const MAX_FEED_BYTES = 32 * 2 ** 20;

@ApiTags('Blocked hosts')
@Controller('api/admin')
export class BlocklistController {
  constructor(
    private readonly blocklist: Blocklist,
    private readonly enforcer: BlocklistEnforcer,
  ) {}

  @Get('blocked-hosts')
  @Route('admin', 'List blocked hosts', { reply: schemas.hostPage })
  list(@Query({ schema: schemas.hostQuery }) query: schemas.HostQuery): Promise<schemas.HostPage> {
    return this.blocklist.list(query);
  }

  @Post('blocked-hosts')
  @Route('admin', 'Block hosts and their subdomains, and take down the links to them', {
    reply: schemas.listChange,
  })
  add(@Body({ schema: schemas.newHosts }) { hosts }: schemas.NewHosts): Promise<schemas.ListChange> {
    return this.enforcer.after(this.blocklist.add(hosts));
  }

  @Delete('blocked-hosts/:host')
  @Route('admin', 'Unblock a host, and bring its links back')
  remove(@Param('host', { schema: schemas.host }) host: string): Promise<void> {
    return this.enforcer.after(this.blocklist.remove(host));
  }

  @Put('blocklist-feeds/:name')
  @Route('admin', "Replace a feed's hosts with those of a hosts file", {
    reply: schemas.feedChange,
    takesFile: true,
  })
  async loadFeed(
    @Param('name', { schema: schemas.feedName }) name: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<schemas.FeedChange> {
    const file = await text(upTo(MAX_FEED_BYTES, reply));
    return this.enforcer.after(this.blocklist.loadFeed(name, file));
  }

  @Delete('blocklist-feeds/:name')
  @Route('admin', "Unblock a feed's hosts")
  removeFeed(@Param('name', { schema: schemas.feedName }) name: string): Promise<void> {
    return this.enforcer.after(this.blocklist.removeFeed(name));
  }
}
