import { parseInput } from '@keywell/errors';
import { applyDecorators, createParamDecorator, HttpCode, type PipeTransform } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import {
  ApiBearerAuth,
  ApiBody,
  ApiConsumes,
  ApiExtension,
  ApiOperation,
  ApiResponse,
} from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Access } from './gate.js';
import { problem } from './problem.js';

interface RouteOptions {
  /** The reply's body. Without one the status is 204. */
  reply?: z.ZodType;
  /** The media types of a reply that is not JSON. */
  produces?: string[];
  status?: number;
  bodyLimit?: number;
  /** The body is a file of any type, which the handler gets as a stream. */
  takesFile?: boolean;
}

/** Declares who may call a route, for the Gate, and what it does and answers, for the OpenAPI document. */
export function Route(access: Access, summary: string, options: RouteOptions = {}): MethodDecorator {
  const { reply, produces, bodyLimit, takesFile, status = (reply ?? produces) ? 200 : 204 } = options;
  const content =
    produces && Object.fromEntries(produces.map((type) => [type, { schema: { type: 'string' } }]));
  const failure = {
    'application/problem+json': { schema: { $ref: `#/components/schemas/${problem.meta()!.id}` } },
  };
  return applyDecorators(
    RouteConfig({ access, bodyLimit, takesFile }),
    ...(takesFile
      ? [ApiConsumes('application/octet-stream'), ApiBody({ schema: { type: 'string', format: 'binary' } })]
      : []),
    HttpCode(status),
    ApiOperation({ summary }),
    ApiExtension('x-access', access),
    ...(access === 'public' ? [] : [ApiBearerAuth()]),
    ApiResponse({ status, description: 'Success', ...(reply ? { standardSchema: reply } : { content }) }),
    ApiResponse({ status: 'default', description: 'Failure', content: failure }),
  );
}

/** The caller that the Gate let in. */
export const Who = createParamDecorator(
  (_data, context) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

/** Checks each parameter against the schema in its decorator. */
export const schemaPipe: PipeTransform = {
  transform: (value: unknown, { schema, data: name }) =>
    schema ? parseInput(schema as z.ZodType, value, name) : value,
};
