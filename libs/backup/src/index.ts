export { backUp } from './back-up.js';
export { checkBackup, type Manifest } from './backup-file.js';
export { restore } from './restore.js';
export type { Part } from './transactions.js';
