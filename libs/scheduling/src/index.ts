export { BackgroundJob } from './background-job.js';
export { BackgroundService } from './background-service.js';
export { Batcher } from './batcher.js';
export { recentReads } from './recent-reads.js';
export { within } from './within.js';
