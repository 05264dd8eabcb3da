export { ClickRecorder } from './capture/click-recorder.js';
export { ClicksModule, clicksSchema, ClickWorkerModule } from './clicks.module.js';
export { ClickTotals } from './reading/click-totals.js';
export * as statsSchemas from './reading/stats-schemas.js';
export { Statistics } from './reading/statistics.js';
