// What the tests and benchmarks need to run real processes on loopback, and to leave nothing behind.
import { execFile, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = join(import.meta.dirname, '../..');

const cleanUps = [];

export function atCleanUp(action) {
  cleanUps.push(action);
}

export async function cleanUp() {
  while (cleanUps.length > 0) await cleanUps.pop()();
}

export function scratchDir() {
  const path = mkdtempSync(join(tmpdir(), 'keywell-'));
  chmodSync(path, 0o755);
  atCleanUp(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

let nextPort = randomInt(11_000, 31_000);

/** Below the range that the kernel picks from, so that it stays free while its server restarts. */
export async function freePort() {
  for (;;) {
    const port = nextPort++;
    const server = createServer();
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
    } catch {
      continue;
    }
    await once(server.close(), 'close');
    return port;
  }
}

/** Retries until `check` neither throws nor returns false, and gives its result. */
export async function eventually(check, timeoutMs = 15_000, pauseMs = 20) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      const result = await check();
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${check}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pauseMs);
    }
  }
}

/** Runs a program to its end. It never throws for a non-zero exit. */
export function run(file, args, options = {}) {
  return new Promise((resolve, reject) => {
    execFile(file, args, { maxBuffer: 2 ** 28, timeout: 120_000, ...options }, (error, stdout, stderr) => {
      if (typeof error?.code === 'string') reject(error);
      else resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
    });
  });
}

/** Runs a program that must succeed, and gives its output. */
export async function output(file, args, options) {
  const { code, stdout, stderr } = await run(file, args, options);
  if (code !== 0) throw new Error(`${file} ${args.join(' ')} exited with ${code}: ${stderr}`);
  return stdout;
}

/** A server process that can be stopped, killed, frozen and started again. */
export class Daemon {
  log = '';

  constructor(file, args, options = {}) {
    this.command = { file, args, options };
    atCleanUp(() => this.kill());
  }

  get isRunning() {
    return !!this.child && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Resolves once the output matches `ready`. */
  launch(ready) {
    const { file, args, options } = this.command;
    const from = this.log.length;
    this.child = spawn(file, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
    return new Promise((resolve, reject) => {
      let started = false;
      const read = (text) => {
        this.log += text;
        started ||= ready.test(this.log.slice(from));
        if (started) resolve(this);
      };
      this.child.stdout.setEncoding('utf8').on('data', read);
      this.child.stderr.setEncoding('utf8').on('data', read);
      this.exited.then(
        (code) => reject(new Error(`${file} exited with ${code}: ${this.log.slice(from)}`)),
        reject,
      );
    });
  }

  signal(name) {
    if (this.isRunning) this.child.kill(name);
  }

  async stop(signal = 'SIGTERM') {
    this.signal(signal);
    return this.exited?.catch(() => undefined);
  }

  kill() {
    return this.stop('SIGKILL');
  }

  freeze() {
    this.signal('SIGSTOP');
  }

  thaw() {
    this.signal('SIGCONT');
  }
}
