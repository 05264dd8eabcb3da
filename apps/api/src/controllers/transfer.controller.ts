import type { Caller } from '@keywell/accounts';
import { linkSchemas, Retention } from '@keywell/links';
import { Exporter, Importer, transferSchemas as schemas } from '@keywell/transfer';
import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { JSON_LINES, streamJsonLines, streamText } from '../http/streams.js';
import { Route, Who } from '../http/route.js';
import { upTo } from '../http/upload.js';

const MAX_FILE_BYTES = 4 * 2 ** 30;

@ApiTags('Import and export')
@Controller('api')
export class TransferController {
  constructor(
    private readonly importer: Importer,
    private readonly exporter: Exporter,
    private readonly retention: Retention,
  ) {}

  @Post('import')
  @Route('create', `Import a file of links. With "Accept: ${JSON_LINES}" the reply streams its progress`, {
    reply: schemas.importReport,
    lines: schemas.importEvent,
    takesFile: true,
  })
  async import(
    @Who() caller: Caller,
    @Query({ schema: schemas.importQuery }) query: schemas.ImportQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const events = this.importer.import(caller, query, upTo(MAX_FILE_BYTES, reply));
    if (reply.request.headers.accept?.includes(JSON_LINES)) return streamJsonLines(reply, events);
    for await (const { type, ...report } of events) {
      if (reply.raw.destroyed) return;
      if (type === 'summary') void reply.send(report);
    }
  }

  @Get('export')
  @Route('read', 'Export links', { produces: ['text/csv', JSON_LINES] })
  export(
    @Who() caller: Caller,
    @Query({ schema: schemas.exportQuery }) query: schemas.ExportQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const type = query.format === 'csv' ? 'text/csv; charset=utf-8' : JSON_LINES;
    const headers = {
      'content-type': type,
      'content-disposition': `attachment; filename="links.${query.format}"`,
    };
    return streamText(reply, headers, this.exporter.export(caller, query));
  }

  @Post('admin/retention')
  @Route('admin', 'Archive or purge old links. Each line of the reply is progress', {
    lines: linkSchemas.retentionProgress,
  })
  retain(
    @Body({ schema: linkSchemas.retention }) request: linkSchemas.RetentionRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return streamJsonLines(reply, this.retention.run(request));
  }
}
