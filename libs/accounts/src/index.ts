export { AccountAdmin } from './account-admin.js';
export { ADMIN_ACCOUNT } from './account-record.js';
export * as accountSchemas from './account-schemas.js';
export { AccountsModule, accountsTables } from './accounts.module.js';
export { ApiKeys } from './api-keys.js';
export { Authenticator } from './authenticator.js';
export { ANONYMOUS, scopeOf, type Caller } from './caller.js';
export { Quotas, waitForWriters } from './quotas.js';
export { RateLimited, RateLimits, type Allowance } from './rate-limits.js';
