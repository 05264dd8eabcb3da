export { Refusal } from '@keywell/errors';
export { AdminClient } from './admin-client.js';
export { KeyClient, type ClaimOptions, type ClaimResult, type KeyClientOptions } from './key-client.js';
export type { ConnectionOptions } from './replicas.js';
