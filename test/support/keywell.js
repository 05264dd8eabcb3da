import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCitus } from './citus.js';
import { connect } from './grpc.js';
import { send } from './http.js';
import { Postgres } from './postgres.js';
import { Daemon, eventually, freePort, output, ROOT, run, scratchDir } from './processes.js';

export const BIN = join(ROOT, 'bin/keywell.js');

/** A Keywell server, as the `keywell` command starts it, and the doors that users take to it. */
export class Keywell extends Daemon {
  /** Not yet started. It inherits no settings, and has ports and a DATA_DIR of its own unless given them. */
  static async prepare(command, settings = {}) {
    const own = { PORT: await freePort(), KGS_PORT: await freePort(), DATA_DIR: join(scratchDir(), 'data') };
    const env = { PATH: process.env.PATH, ...own, ...settings };
    return Object.assign(new Keywell(process.execPath, [BIN, ...command.split(' ')], { env }), { env });
  }

  static async start(command, settings) {
    return (await Keywell.prepare(command, settings)).start();
  }

  async start() {
    await this.launch(/Keywell is running[^]*\n\n$/m);
    return this;
  }

  /** Also waits until this test's gRPC channel has found the new process. */
  async restart(settings = {}) {
    await this.stop();
    Object.assign(this.env, settings);
    await this.start();
    if (this.rpcs) await eventually(() => this.kgs.ListPools());
  }

  get adminToken() {
    return this.env.ADMIN_TOKEN ?? this.token('admin-token');
  }

  token(file) {
    return readFileSync(join(this.env.DATA_DIR, file), 'utf8').trim();
  }

  get address() {
    return `127.0.0.1:${this.env.KGS_PORT}`;
  }

  /** The RPCs, called as the admin. */
  get kgs() {
    return (this.rpcs ??= connect(this.address, this.adminToken));
  }

  /** The REST API, called with a token, or with none if it is null. */
  as(token) {
    const call = (method, path, body, headers) =>
      send(this.env.PORT, method, path, {
        body,
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      });
    return {
      call,
      get: (path, headers) => call('GET', path, undefined, headers),
      post: (...rest) => call('POST', ...rest),
      patch: (...rest) => call('PATCH', ...rest),
      delete: (path) => call('DELETE', path),
      shorten: (body, headers) => call('POST', '/api/shorten', body, headers),
      /** Creates a link that must succeed, and gives it. */
      link: async (body) =>
        must(201, await call('POST', '/api/shorten', { long_url: 'https://example.com/', ...body })),
    };
  }

  get admin() {
    return this.as(this.adminToken);
  }

  /** A new account, without a rate limit unless given one. */
  async account(fields = {}) {
    const account = must(
      201,
      await this.admin.post('/api/admin/accounts', { name: 'team', requests_per_minute: null, ...fields }),
    );
    return { ...account, ...this.as(account.api_key) };
  }

  visit(path, headers, method = 'GET') {
    return send(this.env.PORT, method, path.startsWith('/') ? path : `/${encodeURIComponent(path)}`, {
      headers,
    });
  }

  /** Where a visit leads, or its status if it is not a redirect. */
  async follow(path, headers) {
    const { status, headers: reply } = await this.visit(path, headers);
    return reply.location ?? status;
  }

  cli(args, settings) {
    return run(process.execPath, [BIN, ...(Array.isArray(args) ? args : args.split(' '))], {
      env: { ...this.env, ...settings },
    });
  }

  /** A metric's value. `series` is its name and labels as they are printed. */
  async metric(series) {
    const { body } = await send(this.env.METRICS_PORT, 'GET', '/metrics');
    return Number(
      body
        .split('\n')
        .find((line) => line.startsWith(`${series} `))
        ?.split(' ')
        .at(-1),
    );
  }

  /** Reaches into the database, to set up what users would have to wait for. The embedded one takes a restart. */
  async sql(text) {
    if (this.postgres) return this.postgres.sql(text);
    await this.stop();
    const rows = await output(
      process.execPath,
      [join(ROOT, 'test/support/embedded-sql.js'), this.env.DATA_DIR, text],
      { timeout: 0 },
    );
    await this.restart();
    return JSON.parse(rows);
  }
}

export function must(status, response) {
  if (response.status === status) return response.body;
  throw new Error(`Expected ${status} and got ${response.status}: ${JSON.stringify(response.body)}`);
}

/** `keywell start`, on whichever database this run of the suite is for. */
export async function startProduct(settings = {}) {
  const postgres = globalThis.ON_POSTGRES
    ? await (globalThis.ON_CITUS ? startCitus() : Postgres.create())
    : undefined;
  const keywell = await Keywell.prepare('start', {
    ...(postgres && { DATABASE_URL: postgres.url() }),
    ...settings,
  });
  if (!postgres) useTemplate(keywell);
  if (globalThis.ON_CITUS) await output(process.execPath, [BIN, 'db', 'distribute'], { env: keywell.env });
  return Object.assign(keywell, { postgres }).start();
}

export function useTemplate(keywell) {
  cpSync(process.env.EMBEDDED_TEMPLATE, join(keywell.env.DATA_DIR, 'database'), { recursive: true });
  return keywell;
}

export function times(count, make) {
  return Promise.all(Array.from({ length: count }, (_, i) => make(i)));
}

/** How often each value occurs. */
export function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}
