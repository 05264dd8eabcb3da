import { AccountAdmin, accountSchemas as schemas, Sessions } from '@keywell/accounts';
import { Settings } from '@keywell/config';
import { Body, Controller, Delete, Inject, Post, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Route } from '../http/route.js';
import { checkOrigin, readSession, writeSession } from '../http/session-cookie.js';

@ApiTags('Accounts')
@Controller('api/session')
export class SessionController {
  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly sessions: Sessions,
    private readonly accounts: AccountAdmin,
  ) {}

  @Post()
  @Route('public', 'Sign a browser in, with a cookie', { reply: schemas.me })
  async signIn(
    @Body({ schema: schemas.signIn }) body: schemas.SignIn,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<schemas.Me> {
    if (reply.request.headers.origin) checkOrigin(reply.request, this.settings);
    const { session, caller } = await this.sessions.open(body, reply.request.ip);
    writeSession(reply, session);
    return this.accounts.describeCaller(caller);
  }

  @Delete()
  @Route('public', 'Sign a browser out')
  async signOut(@Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    const session = readSession(reply.request, this.settings);
    if (session) await this.sessions.close(session);
    writeSession(reply, '');
  }
}
