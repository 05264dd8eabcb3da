import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { loadSync, type PackageDefinition, type ServiceDefinition } from '@grpc/proto-loader';

const root = dirname(createRequire(import.meta.url).resolve('keywell/package.json'));

// These options give messages the shape of the generated types.
export const packageDefinition: PackageDefinition = loadSync(
  [
    'proto/keywell/kgs/v1/kgs.proto',
    'libs/kgs-proto/standard/errors.proto',
    'libs/kgs-proto/standard/health.proto',
  ],
  { includeDirs: [root], keepCase: true, longs: Number, enums: String, defaults: true },
);

export const keyService = packageDefinition['keywell.kgs.v1.KeyService'] as ServiceDefinition;
export const poolAdminService = packageDefinition['keywell.kgs.v1.PoolAdminService'] as ServiceDefinition;
