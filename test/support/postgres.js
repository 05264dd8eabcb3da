import { execFileSync } from 'node:child_process';
import { chownSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Daemon, eventually, freePort, output, scratchDir } from './processes.js';

// PostgreSQL refuses to run as root.
const owner = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

export function postgresProgram(name) {
  return join(
    process.env.PG_BIN ?? execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim(),
    name,
  );
}

function ownedDir() {
  const path = join(scratchDir(), 'postgres');
  mkdirSync(path, { mode: 0o700 });
  if (owner.uid) chownSync(path, owner.uid, owner.gid);
  return path;
}

/** A PostgreSQL cluster of its own, with the default settings, so fsync is on. */
export class Postgres extends Daemon {
  constructor(directory, port, settings = []) {
    const options = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'lc_messages=C', ...settings];
    super(
      postgresProgram('postgres'),
      ['-D', directory, '-p', port, ...options.flatMap((option) => ['-c', option])],
      {
        ...owner,
        cwd: directory,
      },
    );
    this.directory = directory;
    this.port = port;
  }

  static async create({ port, settings } = {}) {
    const directory = ownedDir();
    const args = [
      '-D',
      directory,
      '-U',
      'postgres',
      '-A',
      'trust',
      '-E',
      'UTF8',
      '--locale=C.UTF-8',
      '--no-sync',
    ];
    await output(postgresProgram('initdb'), args, { ...owner, cwd: directory });
    return new Postgres(directory, port ?? (await freePort()), settings).start();
  }

  start() {
    return this.launch(/ready to accept (read-only )?connections/);
  }

  url(database = 'postgres') {
    return `postgres://postgres@127.0.0.1:${this.port}/${database}`;
  }

  async connect() {
    const client = new pg.Client(this.url());
    // A query in progress reports the same error.
    client.on('error', () => undefined);
    await client.connect();
    return client;
  }

  async sql(text, values) {
    const client = await this.connect();
    try {
      return (await client.query(text, values)).rows;
    } finally {
      await client.end();
    }
  }

  /** A streaming replica. The slot makes the primary keep the WAL that it has yet to fetch. */
  async replica() {
    const directory = ownedDir();
    const port = await freePort();
    const args = [
      '-d',
      this.url(),
      '-D',
      directory,
      '-R',
      '-C',
      '-S',
      `replica_${port}`,
      '-c',
      'fast',
      '--no-sync',
    ];
    await output(postgresProgram('pg_basebackup'), args, { ...owner, cwd: directory });
    return new Postgres(directory, port).start();
  }

  /** The same files, served at another port. */
  at(port) {
    return new Postgres(this.directory, port);
  }

  /** Copies the files of the stopped cluster, and returns what puts them back. */
  copyFiles() {
    const copy = join(scratchDir(), 'copy');
    cpSync(this.directory, copy, { recursive: true });
    return () => {
      for (const name of readdirSync(this.directory)) rmSync(join(this.directory, name), { recursive: true });
      execFileSync('cp', ['-R', `${copy}/.`, this.directory]);
      if (owner.uid) execFileSync('chown', ['-R', `${owner.uid}:${owner.gid}`, this.directory]);
    };
  }

  stop(signal = 'SIGINT') {
    return super.stop(signal);
  }

  /** Kills or freezes the backends too, as the loss of the machine would. */
  signal(name) {
    if (!this.isRunning) return;
    if (!['SIGKILL', 'SIGSTOP', 'SIGCONT'].includes(name)) return super.signal(name);
    const { pid } = this.child;
    process.kill(pid, 'SIGSTOP');
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    for (const child of children) process.kill(Number(child), name);
    process.kill(pid, name);
  }

  /** After a kill, the start fails until the last backend has let go of the shared memory. */
  restart() {
    return eventually(() => this.start());
  }
}
