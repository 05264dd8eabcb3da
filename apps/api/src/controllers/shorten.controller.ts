import type { Caller } from '@keywell/accounts';
import { parseInput, Refusal } from '@keywell/errors';
import { AliasClaims, linkSchemas as schemas, Shortener } from '@keywell/links';
import { Body, Controller, createParamDecorator, Get, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Gate } from '../http/gate.js';
import { problem, problemOf } from '../http/problem.js';
import { Route, Who } from '../http/route.js';

const SHORTEN_PATHS = ['/api/shorten', '/shorten'];
const LINKS_PER_REQUEST = 100;

const results = z.object({
  results: z.array(z.union([z.object({ link: schemas.link }), z.object({ error: problem })])),
});

const availability = z.object({ available: z.boolean(), problem: problem.optional() });

const idempotencyKeyOf = ({ headers }: FastifyRequest): string | undefined =>
  parseInput(schemas.idempotencyKey, headers['idempotency-key'], 'Idempotency-Key');

const IdempotencyKey = createParamDecorator((_data, context) =>
  idempotencyKeyOf(context.switchToHttp().getRequest()),
);

@ApiTags('Links')
@ApiHeader({
  name: 'Idempotency-Key',
  required: false,
  description: 'For 24 hours, the same key and body get the same reply',
})
@Controller()
export class ShortenController {
  constructor(
    private readonly shortener: Shortener,
    private readonly gate: Gate,
    private readonly aliases: AliasClaims,
  ) {}

  /** Fastify calls `shorten` without Nest's chain of promises, which would take a tenth of a create's time. */
  takeOverRoute(server: FastifyInstance): void {
    server.addHook('onRoute', (route) => {
      if (!SHORTEN_PATHS.includes(route.url)) return;
      route.handler = (request, reply) => {
        reply.status(201);
        return this.shorten(
          request.caller,
          parseInput(schemas.newLink, request.body),
          idempotencyKeyOf(request),
        );
      };
    });
  }

  @Post(SHORTEN_PATHS)
  @Route('shorten', 'Shorten a URL', { status: 201, reply: schemas.link })
  shorten(
    @Who() caller: Caller,
    @Body({ schema: schemas.newLink }) link: schemas.NewLink,
    @IdempotencyKey() key?: string,
  ): Promise<schemas.Link> {
    return this.shortener.shorten(caller, link, key);
  }

  @Get('api/aliases/:alias')
  @Route('write', 'Tell whether the caller could have an alias, without claiming it', { reply: availability })
  async check(
    @Who() caller: Caller,
    @Param('alias') alias: string,
    @Query({ schema: schemas.domainQuery }) { domain }: schemas.DomainQuery,
  ): Promise<z.output<typeof availability>> {
    const refusal = await this.aliases.check(caller, alias, domain);
    return refusal ? { available: false, problem: problemOf(refusal) } : { available: true };
  }

  @Post('api/shorten/batch')
  @Route('create', 'Shorten up to 10,000 URLs, with a result for each', {
    reply: results,
    bodyLimit: 32 * 2 ** 20,
  })
  async shortenMany(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Body({ schema: schemas.newLinks }) { links }: schemas.NewLinks,
    @IdempotencyKey() key?: string,
  ): Promise<z.output<typeof results>> {
    // The request itself has paid for the first hundred.
    await this.gate.charge(request, reply, Math.ceil(links.length / LINKS_PER_REQUEST) - 1);
    const outcomes = await this.shortener.shortenMany(request.caller, links, key);
    return {
      results: outcomes.map((outcome) =>
        outcome instanceof Refusal ? { error: problemOf(outcome) } : { link: outcome },
      ),
    };
  }
}
