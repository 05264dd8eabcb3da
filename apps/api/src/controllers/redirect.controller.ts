import type { IncomingMessage, ServerResponse } from 'node:http';
import { ClickRecorder } from '@keywell/clicks';
import { Refusal } from '@keywell/errors';
import { Domains, Redirects, temporarily, type Answer } from '@keywell/links';
import { Controller, Get, NotFoundException, Req, Res } from '@nestjs/common';
import { ApiExcludeEndpoint, ApiParam, ApiTags } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CONSOLE_PATH } from '../http/console.js';
import { problemOf } from '../http/problem.js';
import { Route } from '../http/route.js';

type Visit = FastifyRequest<{ Params: { code: string } }>;

/** A code that needs no decoding, and a query that is safe to put in a header. */
const PLAIN_VISIT = /^\/([\w-]+)(?:\?[!-~]*)?$/;

const DEAD_ENDS = {
  unknown: deadEnd(
    new Refusal(
      'not_found',
      'link_not_found',
      'There is no link at this address. Check it for typing mistakes.',
    ),
  ),
  gone: deadEnd(new Refusal('gone', 'link_gone', 'This link has expired or was removed.')),
};

@ApiTags('Redirects')
@Controller()
export class RedirectController {
  constructor(
    private readonly domains: Domains,
    private readonly redirects: Redirects,
    private readonly clicks: ClickRecorder,
  ) {}

  /**
   * Spares visits the layers that they have no use for. A cached link is answered before Fastify's router, which
   * would take a sixth of its time, and for the rest Fastify calls `visit` without Nest's chain of promises.
   */
  takeOverRoute(server: FastifyInstance, measure?: (response: ServerResponse) => void): void {
    server.addHook('onRoute', (route) => {
      if (route.url === '/:code') route.handler = (request, reply) => this.visit(request as Visit, reply);
    });
    const listener = server.server;
    listener.removeAllListeners('request').on('request', (request, response) => {
      // During a stop it is Fastify that closes each connection after its reply.
      const answer = listener.listening && this.cachedAnswer(request);
      if (!answer) return server.routing(request, response);
      measure?.(response);
      this.send(request, response, answer);
    });
  }

  @Get(':code')
  @ApiParam({ name: 'code', type: String })
  @Route('public', 'Follow a short URL', { status: 302 })
  visit(@Req() request: Visit, @Res() reply: FastifyReply): Promise<void> | void {
    const answer = this.redirects.visit(
      this.domains.ofHostHeader(request.headers.host),
      request.params.code,
      request.url,
    );
    if (answer instanceof Promise) return answer.then((found) => this.send(request.raw, reply.raw, found));
    this.send(request.raw, reply.raw, answer);
  }

  @Get()
  @ApiExcludeEndpoint()
  @Route('public', "Go to the domain's own target, or else to the console")
  root(@Req() request: Visit, @Res() reply: FastifyReply): void {
    const { root_url } = this.domains.ofHostHeader(request.headers.host);
    this.send(request.raw, reply.raw, temporarily(root_url ?? `${CONSOLE_PATH}/`));
  }

  @Get(':first/*')
  @ApiExcludeEndpoint()
  @Route('public', 'A longer path, which only an old provider can have a link at')
  deep(@Req() request: Visit, @Res() reply: FastifyReply): void {
    if (request.url.startsWith('/api/')) throw new NotFoundException();
    this.send(
      request.raw,
      reply.raw,
      this.redirects.unknown(this.domains.ofHostHeader(request.headers.host), request.url),
    );
  }

  private cachedAnswer({ method, url = '', headers }: IncomingMessage): Answer | undefined {
    const code = method === 'GET' && PLAIN_VISIT.exec(url)?.[1];
    return code ? this.redirects.ifCached(this.domains.ofHostHeader(headers.host), code, url) : undefined;
  }

  // Written straight to Node's response: these few headers need none of Fastify's work on them.
  private send(request: IncomingMessage, response: ServerResponse, answer: Answer): void {
    if (typeof answer === 'string') {
      const { status, page, document } = DEAD_ENDS[answer];
      const { headers, body } = request.headers.accept?.includes('text/html') ? page : document;
      response.writeHead(status, headers).end(body);
      return;
    }
    response
      .writeHead(answer.status, [
        'location',
        answer.location,
        'cache-control',
        answer.cacheControl,
        'content-length',
        '0',
      ])
      .end();
    if (answer.target) this.clicks.record(answer.target.key, answer.target.accountId, request);
  }
}

interface Prepared {
  headers: Record<string, string | number>;
  body: string;
}

/** Prepared once, since a scan of random codes gets nothing else. Neither form repeats the visitor's text. */
function deadEnd(refusal: Refusal): { status: number; page: Prepared; document: Prepared } {
  const problem = problemOf(refusal);
  const title = problem.status === 404 ? 'Link not found' : 'Link no longer available';
  const prepare = (type: string, body: string): Prepared => ({
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-length': body.length,
      'cache-control': 'no-store',
    },
    body,
  });
  const html =
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>${title}</title>` +
    `<style>:root{color-scheme:light dark}body{font:1rem/1.5 system-ui;margin:20vh auto;max-width:30rem;padding:0 1rem}</style>` +
    `<h1>${title}</h1><p>${problem.detail}</p></html>`;
  return {
    status: problem.status,
    page: prepare('text/html', html),
    document: prepare('application/problem+json', JSON.stringify(problem)),
  };
}
