export { carryOver, kgsSchema } from '@keywell/key-pool';
export { startKgs } from './start-kgs.js';
