import {
  accountSuspended,
  ANONYMOUS,
  Authenticator,
  RateLimits,
  Sessions,
  type Caller,
} from '@keywell/accounts';
import { readBearer, Settings } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE_PATH } from './console.js';
import { DOCS_PATH } from './openapi.js';
import { showAllowance } from './rate-limit-headers.js';
import { requestId } from './request-id.js';
import { readSession } from './session-cookie.js';

/** `create` is `write` under the limit on creates, and `shorten` is `create` that may be open to anyone. */
export type Access = 'public' | 'read' | 'write' | 'create' | 'shorten' | 'admin';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
  interface FastifyContextConfig {
    access?: Access;
    bodyLimit?: number;
    takesFile?: boolean;
  }
}

/**
 * Admits a request before its body is read, which a Nest guard can't. A public route gets no hook at all,
 * and a route that doesn't say who may call it stops the start.
 */
@Injectable()
export class Gate {
  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly authenticator: Authenticator,
    private readonly limits: RateLimits,
    private readonly sessions: Sessions,
  ) {}

  guard(server: FastifyInstance): void {
    server.decorateRequest('caller');
    server.addHook('onRoute', (route) => {
      const { access, bodyLimit, takesFile } = route.config ?? {};
      if (
        access === 'public' ||
        [DOCS_PATH, CONSOLE_PATH].some((path) => route.url.startsWith(path)) ||
        route.method === 'OPTIONS'
      )
        return;
      if (!access) throw new Error(`${route.url} does not say who may call it`);
      route.bodyLimit = bodyLimit;
      // Hides the type from Fastify, which would otherwise parse a JSON file whole.
      if (takesFile)
        route.preParsing = (request, _reply, body, done) => {
          request.raw.headers['content-type'] = 'application/octet-stream';
          done(null, body);
        };
      route.onRequest = (request, reply) => this.admit(access, request, reply);
    });
  }

  /** Counts more against the caller's rate limits, once the body has shown how large the request is. */
  async charge(request: FastifyRequest, reply: FastifyReply, cost: number): Promise<void> {
    const { access } = request.routeOptions.config;
    const allowance = await this.limits.admit(
      request.caller,
      request.ip,
      access === 'create' || access === 'shorten',
      cost,
    );
    if (allowance) showAllowance(reply, allowance);
  }

  private identify(access: Access, request: FastifyRequest): Caller | Promise<Caller> {
    const { authorization } = request.headers;
    if (authorization === undefined) {
      const session = readSession(request, this.settings);
      if (session) return this.sessions.callerOf(session, request.ip);
      if (access === 'shorten' && this.settings.ALLOW_ANONYMOUS) return ANONYMOUS;
    }
    return this.authenticator.authenticate(readBearer(authorization), request.ip);
  }

  private async admit(access: Access, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    requestId(reply);
    const caller = await this.identify(access, request);
    request.caller = caller;
    if (caller.isAdmin) return;
    await this.charge(request, reply, 1);
    if (caller.suspended) throw accountSuspended();
    if (access === 'admin')
      throw new Refusal('forbidden', 'admin_only', 'Only the admin token may call this');
    if (access !== 'read' && caller.readOnly)
      throw new Refusal('forbidden', 'read_only', 'This API key is read-only');
  }
}
