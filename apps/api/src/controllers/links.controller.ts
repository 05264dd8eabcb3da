import type { Caller } from '@keywell/accounts';
import { LinkEditor, LinkFinder, LinkHistory, LinkLister, linkSchemas as schemas } from '@keywell/links';
import { Body, Controller, Delete, Get, Param, Patch, Query, StreamableFile } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route, Who } from '../http/route.js';
import { drawQrCode } from '../qr-code.js';

@ApiTags('Links')
@Controller('api/links')
export class LinksController {
  constructor(
    private readonly lister: LinkLister,
    private readonly finder: LinkFinder,
    private readonly editor: LinkEditor,
    private readonly changes: LinkHistory,
  ) {}

  @Get()
  @Route('read', 'List links, newest first', { reply: schemas.linkPage })
  list(
    @Who() caller: Caller,
    @Query({ schema: schemas.linkQuery }) query: schemas.LinkQuery,
  ): Promise<schemas.LinkPage> {
    return this.lister.list(caller, query);
  }

  @Get(':code')
  @Route('read', 'Get a link', { reply: schemas.link })
  get(
    @Who() caller: Caller,
    @Param('code') code: string,
    @Query({ schema: schemas.domainQuery }) { domain }: schemas.DomainQuery,
  ): Promise<schemas.Link> {
    return this.finder.get(caller, { code, domain });
  }

  @Patch(':code')
  @Route('write', 'Edit, disable or enable a link. null clears a field', { reply: schemas.link })
  edit(
    @Who() caller: Caller,
    @Param('code') code: string,
    @Query({ schema: schemas.domainQuery }) { domain }: schemas.DomainQuery,
    @Body({ schema: schemas.linkPatch }) patch: schemas.LinkPatch,
  ): Promise<schemas.Link> {
    return this.editor.edit(caller, { code, domain }, patch);
  }

  @Delete(':code')
  @Route('write', 'Delete a link. Its code is never used again')
  delete(
    @Who() caller: Caller,
    @Param('code') code: string,
    @Query({ schema: schemas.domainQuery }) { domain }: schemas.DomainQuery,
  ): Promise<void> {
    return this.editor.delete(caller, { code, domain });
  }

  @Get(':code/history')
  @Route('read', 'Who changed a link, from what, and when', { reply: schemas.history })
  history(
    @Who() caller: Caller,
    @Param('code') code: string,
    @Query({ schema: schemas.historyQuery }) query: schemas.HistoryQuery,
  ): Promise<schemas.History> {
    return this.changes.of(caller, code, query);
  }

  @Get(':code/qr')
  @Route('read', "Draw a link's QR code", { produces: ['image/svg+xml', 'image/png'] })
  async qr(
    @Who() caller: Caller,
    @Param('code') code: string,
    @Query({ schema: schemas.qrQuery }) query: schemas.QrQuery,
  ): Promise<StreamableFile> {
    return drawQrCode((await this.finder.get(caller, { code, domain: query.domain })).short_url, query);
  }
}
