export { numberCursor, plainText, queryInteger, timestamp } from './fields.js';
export { parseInput } from './parse-input.js';
export { attempt, Refusal, type RefusalKind } from './refusal.js';
