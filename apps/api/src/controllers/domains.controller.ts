import { DomainAdmin, Domains, domainSchemas as schemas } from '@keywell/links';
import { Body, Controller, Get, Param, Patch, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route } from '../http/route.js';

@ApiTags('Domains')
@Controller('api')
export class DomainsController {
  constructor(
    private readonly domains: Domains,
    private readonly admin: DomainAdmin,
  ) {}

  @Get('domains')
  @Route('read', 'List the short domains', { reply: schemas.domainList })
  list(): schemas.DomainList {
    return { domains: this.domains.all };
  }

  @Post('admin/domains')
  @Route('admin', 'Add a short domain', { status: 201, reply: schemas.domain })
  add(@Body({ schema: schemas.newDomain }) domain: schemas.NewDomain): Promise<schemas.Domain> {
    return this.admin.add(domain);
  }

  @Patch('admin/domains/:host')
  @Route('admin', "Change a domain's pool or targets", { reply: schemas.domain })
  update(
    @Param('host', { schema: schemas.host }) host: string,
    @Body({ schema: schemas.domainPatch }) patch: schemas.DomainPatch,
  ): Promise<schemas.Domain> {
    return this.admin.update(host, patch);
  }
}
