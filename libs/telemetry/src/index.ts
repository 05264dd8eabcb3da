export { hotCounter, type Cell } from './hot-counter.js';
export { log, nestLogger } from './log.js';
export { serveMetrics } from './metrics-server.js';
