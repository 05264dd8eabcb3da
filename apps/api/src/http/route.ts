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
import { z } from 'zod';
import type { Access } from './gate.js';
import { problem } from './problem.js';
import { JSON_LINES } from './streams.js';

const PROBLEM = { $ref: `#/components/schemas/${problem.meta()!.id}` };

interface RouteOptions {
  /** The reply's body. Without one the status is 204. */
  reply?: z.ZodType;
  /** The media types of a reply that is not JSON. */
  produces?: string[];
  /** Each line of a reply that streams JSON. */
  lines?: z.ZodType;
  status?: number;
  bodyLimit?: number;
  /** The body is a file of any type, which the handler gets as a stream. */
  takesFile?: boolean;
}

/** Declares who may call a route, for the Gate, and what it does and answers, for the OpenAPI document. */
export function Route(access: Access, summary: string, options: RouteOptions = {}): MethodDecorator {
  const {
    reply,
    produces,
    lines,
    bodyLimit,
    takesFile,
    status = (reply ?? produces ?? lines) ? 200 : 204,
  } = options;
  return applyDecorators(
    RouteConfig({ access, bodyLimit, takesFile }),
    ...(takesFile
      ? [ApiConsumes('application/octet-stream'), ApiBody({ schema: { type: 'string', format: 'binary' } })]
      : []),
    HttpCode(status),
    ApiOperation({ summary }),
    ApiExtension('x-access', access),
    ...(access === 'public' ? [] : [ApiBearerAuth()]),
    // A link chooses its own kind of redirect.
    ApiResponse({ status: status === 302 ? '3XX' : status, description: 'Success', ...bodyOf(options) }),
    ApiResponse({
      status: 'default',
      description: 'Failure',
      content: { 'application/problem+json': { schema: PROBLEM } },
    }),
  );
}

// Nest gives one schema to all of a reply's media types, so a reply that streams has its schemas written out here.
function bodyOf({ reply, produces, lines }: RouteOptions): object {
  if (!produces && !lines) return { standardSchema: reply };
  const written = (schema: z.ZodType): object => z.toJSONSchema(schema, { target: 'openapi-3.0' });
  const failure = { type: 'object', required: ['error'], properties: { error: PROBLEM } };
  return {
    content: {
      ...(reply && { 'application/json': { schema: written(reply) } }),
      ...Object.fromEntries((produces ?? []).map((type) => [type, { schema: { type: 'string' } }])),
      ...(lines && {
        [JSON_LINES]: {
          schema: { description: 'One of these on each line', oneOf: [written(lines), failure] },
        },
      }),
    },
  };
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
