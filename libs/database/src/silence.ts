import type { Socket } from 'node:net';
import pg from 'pg';

const SILENCE_TIMEOUT_MS = 10_000;

/** What pg's types leave out. */
interface Backend {
  host: string;
  port: number;
  processID: number;
  secretKey: number;
}
interface CancelConnection extends pg.Connection {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processID: number, secretKey: number): void;
}

export function socketOf({ connection }: Pick<pg.Client, 'connection'>): Socket {
  return connection.stream as Socket;
}

/** pg's own query_timeout would leave the statement running on the server. */
export function dropSilentConnections(pool: pg.Pool): void {
  pool.on('acquire', (client) => {
    const socket = socketOf(client).setTimeout(SILENCE_TIMEOUT_MS);
    if (socket.listenerCount('timeout') > 0) return;
    socket.on('timeout', () => {
      socket.destroy(new Error('The database stopped answering'));
      cancel(client as unknown as Backend);
    });
  });
  pool.on('release', (_error, client) => socketOf(client).setTimeout(0));
}

// A backend that waits for a lock or a replica doesn't see its client go, and they would use up max_connections.
function cancel({ host, port, processID, secretKey }: Backend): void {
  const connection = new pg.Connection() as CancelConnection;
  connection.on('error', () => undefined).on('connect', () => connection.cancel(processID, secretKey));
  const socket = socketOf({ connection });
  socket.setTimeout(SILENCE_TIMEOUT_MS, () => socket.destroy()).unref();
  if (host.startsWith('/')) connection.connect(`${host}/.s.PGSQL.${port}`);
  else connection.connect(port, host);
}
