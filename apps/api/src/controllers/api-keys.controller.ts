import { accountSchemas as schemas, ApiKeys, type Caller } from '@keywell/accounts';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route, Who } from '../http/route.js';

@ApiTags('Accounts')
@Controller('api/keys')
export class ApiKeysController {
  constructor(private readonly keys: ApiKeys) {}

  @Post()
  @Route('write', 'Create an API key', { status: 201, reply: schemas.createdApiKey })
  create(
    @Who() caller: Caller,
    @Body({ schema: schemas.newApiKey }) key: schemas.NewApiKey,
  ): Promise<schemas.CreatedApiKey> {
    return this.keys.create(caller, key);
  }

  @Get()
  @Route('read', "List an account's API keys", { reply: schemas.apiKeyList })
  async list(
    @Who() caller: Caller,
    @Query({ schema: schemas.apiKeyQuery }) { account_id }: schemas.ApiKeyQuery,
  ): Promise<schemas.ApiKeyList> {
    return { api_keys: await this.keys.list(caller, account_id) };
  }

  @Delete(':id')
  @Route('write', 'Revoke an API key')
  revoke(@Who() caller: Caller, @Param('id', { schema: schemas.id }) id: number): Promise<void> {
    return this.keys.revoke(caller, id);
  }
}
