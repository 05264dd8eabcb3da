import { AccountAdmin, accountSchemas as schemas, type Caller } from '@keywell/accounts';
import { Body, Controller, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route, Who } from '../http/route.js';

@ApiTags('Accounts')
@Controller('api')
export class AccountsController {
  constructor(private readonly accounts: AccountAdmin) {}

  @Get('me')
  @Route('read', "The caller's account, with its usage and limits", { reply: schemas.me })
  me(@Who() caller: Caller): Promise<schemas.Me> {
    return this.accounts.describeCaller(caller);
  }

  @Post('admin/accounts')
  @Route('admin', 'Create an account and its first API key', { status: 201, reply: schemas.createdAccount })
  create(@Body({ schema: schemas.newAccount }) account: schemas.NewAccount): Promise<schemas.CreatedAccount> {
    return this.accounts.create(account);
  }

  @Get('admin/accounts')
  @Route('admin', 'List accounts', { reply: schemas.accountPage })
  list(@Query({ schema: schemas.accountQuery }) query: schemas.AccountQuery): Promise<schemas.AccountPage> {
    return this.accounts.list(query);
  }

  @Get('admin/accounts/:id')
  @Route('admin', 'Get an account', { reply: schemas.account })
  get(@Param('id', { schema: schemas.id }) id: number): Promise<schemas.Account> {
    return this.accounts.get(id);
  }

  @Patch('admin/accounts/:id')
  @Route('admin', 'Rename, suspend or resume an account, or change its limits', { reply: schemas.account })
  update(
    @Param('id', { schema: schemas.id }) id: number,
    @Body({ schema: schemas.accountPatch }) patch: schemas.AccountPatch,
  ): Promise<schemas.Account> {
    return this.accounts.update(id, patch);
  }
}
