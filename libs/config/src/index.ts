export { createDataDir, syncToDisk } from './data-dir.js';
export type { Launch } from './launch.js';
export { isLoopback, readSettings, Settings } from './settings.js';
export { ensureTokens, findToken, hashToken, newToken, readBearer, tokenPath, Tokens } from './tokens.js';
