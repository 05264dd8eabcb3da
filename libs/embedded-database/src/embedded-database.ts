import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { BackgroundJob } from '@keywell/scheduling';
import pg from 'pg';
import { Directory } from './directory.js';
import { ThreadSocket } from './thread-socket.js';
import { keepUp } from './upkeep.js';

/** PostgreSQL inside this process (PGlite), behind an ordinary `pg` pool. */
export class EmbeddedDatabase {
  readonly pool: pg.Pool;
  private readonly upkeep = new BackgroundJob('Upkeep of the embedded database', 1_000, () =>
    keepUp(this.pool),
  );

  private constructor(
    private readonly directory: Directory,
    private readonly thread: Worker,
  ) {
    this.pool = new pg.Pool({
      stream: () => new ThreadSocket(thread),
      user: 'postgres',
      database: 'postgres',
      ssl: false,
      // PGlite is a single session: a second connection would run inside the first one's transaction.
      max: 1,
      pipeline: true,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: 30_000,
    });
    // The thread has printed why. A new start recovers from the write-ahead log.
    thread.once('exit', () => process.exit(1));
    this.upkeep.start();
  }

  static async open(dataDir: string): Promise<EmbeddedDatabase> {
    const directory = new Directory(dataDir);
    // V8 would optimize most of what PostgreSQL runs only once, which takes half of a start's CPU time.
    setFlagsFromString('--wasm-tiering-budget=300000000');
    const thread = new Worker(new URL('postgres-thread.js', import.meta.url), {
      workerData: { path: directory.path, identity: directory.identity },
    });
    await new Promise((resolve, reject) => {
      thread.once('message', resolve).once('error', reject);
      thread.once('exit', () => reject(new Error(`Cannot open the embedded database in ${directory.path}`)));
    });
    if (directory.isNew) directory.finishCreating();
    return new EmbeddedDatabase(directory, thread);
  }

  async close(): Promise<void> {
    await this.upkeep.stop();
    await this.pool.end();
    this.thread.removeAllListeners('exit').postMessage('close');
    await once(this.thread, 'exit');
    this.directory.release();
  }
}
