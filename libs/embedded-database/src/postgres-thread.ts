// The thread that runs PGlite, which blocks while it works. It speaks PostgreSQL's wire protocol over
// message ports, so there is no socket for anyone else to reach, and it dies with its process.
import fs from 'node:fs';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { NodeFS } from '@electric-sql/pglite/nodefs';

interface EmscriptenModule {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd: number }) => number } };
}

/** Emscripten's file system has no fsync, and reports success without one. */
class SyncingFS extends NodeFS {
  override async init(...parameters: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const initialized = await super.init(...parameters);
    initialized.emscriptenOpts.preRun!.push((module) => {
      (module as unknown as EmscriptenModule).NODEFS.stream_ops.fsync = ({ nfd }) => {
        try {
          fs.fsyncSync(nfd);
        } catch (error) {
          die(String(error));
        }
        return 0;
      };
    });
    return initialized;
  }
}

// PGlite swallows exceptions and carries on, also where PostgreSQL must stop and recover.
function die(reason: string): never {
  fs.writeSync(2, `The embedded database failed: ${reason}\n`);
  process.exit(1);
}

const { path, identity } = workerData as { path: string; identity: string };

const postgres = await PGlite.create({
  fs: new SyncingFS(path),
  extensions: { pg_trgm },
  startParams: [
    // -F turns fsync off. The default method, fdatasync, does nothing under Emscripten.
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...['-c', 'wal_sync_method=fsync', '-c', `keywell.directory=${identity}`],
    // Everything waits for an ANALYZE, so it samples a quarter of the usual rows.
    ...['-c', 'default_statistics_target=25'],
  ],
  onStderr: (line) => (/^\S+ \S+ \S+ \[\d+\] (PANIC|FATAL):/.test(line) ? die(line) : false),
});

let current: MessagePort | undefined;

/** There is one session, so a new connection ends the last, and what that one left open. */
function connect(port: MessagePort): void {
  current?.close();
  current = port;
  if (postgres.isInTransaction()) void execute(Buffer.from('Q\0\0\0\x0dROLLBACK\0'));
  port.on('message', (request: Uint8Array) => port.postMessage(execute(request)));
}

function execute(request: Uint8Array): Uint8Array {
  const reply: Uint8Array[] = [];
  // Runs to its end before it returns. Unlike PGlite's other calls, it doesn't parse the reply.
  void postgres.execProtocolRawStream(request, {
    syncToFs: false,
    onRawData: (bytes) => reply.push(bytes.slice()),
  });
  return new Uint8Array(Buffer.concat(reply));
}

parentPort!.on('message', (message: MessagePort | 'close') => {
  if (message === 'close') void postgres.close().then(() => process.exit(0));
  else connect(message);
});
parentPort!.postMessage('ready');
