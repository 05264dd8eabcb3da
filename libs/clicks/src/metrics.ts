import { Counter, Gauge } from 'prom-client';

export const metrics = {
  captured: new Counter({
    name: 'keywell_clicks_captured_total',
    help: 'Clicks that this instance answered',
  }),
  stored: new Counter({
    name: 'keywell_clicks_stored_total',
    help: 'Clicks that this process wrote to the database',
  }),
  dropped: new Counter({
    name: 'keywell_clicks_dropped_total',
    help: 'Clicks that lost their detail or were lost whole, under overload, or were set aside',
    labelNames: ['what'],
  }),
  backlogBytes: new Gauge({
    name: 'keywell_click_backlog_bytes',
    help: 'Clicks that wait, by where',
    labelNames: ['stage'],
  }),
  backlogAge: new Gauge({
    name: 'keywell_click_backlog_age_seconds',
    help: 'The age of the oldest, by where',
    labelNames: ['stage'],
  }),
};

for (const what of ['detail', 'click', 'set_aside']) metrics.dropped.inc({ what }, 0);

export function reportBacklog(
  stage: 'memory' | 'queue' | 'log',
  bytes: number,
  oldest: number | undefined,
): void {
  metrics.backlogBytes.set({ stage }, bytes);
  metrics.backlogAge.set({ stage }, oldest ? Math.max(Date.now() - oldest, 0) / 1_000 : 0);
}
