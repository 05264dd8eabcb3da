export type * from './generated/keywell/kgs/v1/kgs.js';
export { MAX_CLAIM_KEYS, MAX_KEY_LENGTH, MAX_LEASE_KEYS, requests, type Checked } from './requests.js';
export { keyService, packageDefinition, poolAdminService } from './services.js';
export { fromStatus, toStatus } from './status.js';
