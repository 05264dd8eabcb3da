import type pg from 'pg';
import { Gauge } from 'prom-client';

const pools: [database: string, pool: pg.Pool][] = [];

const connections = new Gauge({
  name: 'keywell_database_connections',
  help: 'Connections that are busy or idle, and callers waiting for one',
  labelNames: ['database', 'state'],
  collect: () => {
    connections.reset();
    for (const [database, { totalCount, idleCount, waitingCount }] of pools) {
      const counts = { busy: totalCount - idleCount, idle: idleCount, waiting: waitingCount };
      for (const [state, count] of Object.entries(counts)) connections.inc({ database, state }, count);
    }
  },
});

export function reportConnections(database: string, pool: pg.Pool): void {
  pools.push([database, pool]);
}
