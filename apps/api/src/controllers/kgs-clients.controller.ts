import {
  requests,
  type Checked,
  type Client,
  type CreateClientResponse,
  type ListClientsResponse,
} from '@keywell/kgs-proto';
import { Body, Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route } from '../http/route.js';
import { KgsAdmin } from '../kgs-admin.js';
import * as replies from '../kgs-replies.js';

@ApiTags('KGS clients')
@Controller('api/admin/clients')
export class KgsClientsController {
  constructor(private readonly kgs: KgsAdmin) {}

  @Get()
  @Route('admin', 'List the clients of the KGS', { reply: replies.clientList })
  list(): Promise<ListClientsResponse> {
    return this.kgs.call('ListClients', {});
  }

  @Post()
  @Route('admin', 'Create a client. Its token is shown only here', {
    status: 201,
    reply: replies.clientWithToken,
  })
  create(
    @Body({ schema: requests.CreateClient.strict() }) client: Checked<'CreateClient'>,
  ): Promise<CreateClientResponse> {
    return this.kgs.call('CreateClient', client);
  }

  @Patch(':name')
  @Route('admin', 'Change what a client may do', { reply: replies.client })
  async update(
    @Param('name') name: string,
    @Body({ schema: requests.UpdateClient.omit({ name: true }).strict() })
    patch: Omit<Checked<'UpdateClient'>, 'name'>,
  ): Promise<Client> {
    return (await this.kgs.call('UpdateClient', { name, ...patch })).client!;
  }

  @Post(':name/token')
  @Route('admin', "Replace a client's token", { reply: replies.clientWithToken })
  rotateToken(@Param('name') name: string): Promise<CreateClientResponse> {
    return this.kgs.call('RotateClientToken', { name });
  }

  @Delete(':name/token')
  @Route('admin', "Revoke a client's token")
  async revoke(@Param('name') name: string): Promise<void> {
    await this.kgs.call('RevokeClient', { name });
  }
}
