import { createRequire } from 'node:module';
import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { z } from 'zod';
import { problem } from './problem.js';

export const DOCS_PATH = '/api/docs';

export function serveOpenApi(app: INestApplication): void {
  // Built at the first request, so that the start doesn't wait for it.
  SwaggerModule.setup(DOCS_PATH, app, () => describe(app), {
    jsonDocumentUrl: `${DOCS_PATH}/openapi.json`,
    raw: ['json'],
    customSiteTitle: 'Keywell API',
    swaggerOptions: { validatorUrl: null },
  });
}

function describe(app: INestApplication): OpenAPIObject {
  const { version } = createRequire(import.meta.url)('keywell/package.json') as { version: string };
  const config = new DocumentBuilder()
    .setTitle('Keywell')
    .setVersion(version)
    .addBearerAuth({ type: 'http', bearerFormat: 'API key or admin token' })
    .build();
  const document = SwaggerModule.createDocument(app, config, {
    operationIdFactory: (controller, method) =>
      `${controller.replace('Controller', '')}_${method}`.replace(/\[(\d)\]/, '_$1'),
  });
  Object.assign(document.components!.schemas!, {
    Problem: z.toJSONSchema(z.object(problem.shape), { target: 'openapi-3.0' }),
  });
  return document;
}
