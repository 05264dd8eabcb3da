export { AbuseModule, abuseTables } from './abuse.module.js';
export * as blocklistSchemas from './blocklist-schemas.js';
export { blockedAmong, Blocklist } from './blocklist.js';
export { hostOf } from './host.js';
export { SafeBrowsing } from './safe-browsing.js';
