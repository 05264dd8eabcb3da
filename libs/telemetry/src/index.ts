export { log, nestLogger } from './log.js';
export { serveMetrics } from './metrics-server.js';
