// Runs a Compose file's services as local processes. Only addresses, ports and paths are changed.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BIN, Keywell } from './keywell.js';
import { Nginx } from './nginx.js';
import { Postgres } from './postgres.js';
import { Daemon, freePort, output, ROOT, run, scratchDir } from './processes.js';

const IMAGE_SETTINGS = Object.fromEntries(
  readFileSync(join(ROOT, 'Dockerfile'), 'utf8')
    .match(/^ENV (.+)/m)[1]
    .split(' ')
    .map((pair) => pair.split('=')),
);

/** The ports that each kind of service listens on in its container. */
const PORTS = {
  keywell: [3000, 50051, 9464],
  postgres: [5432],
  redis: [6379],
  prometheus: [9090],
  grafana: [3000],
  nginx: [],
};

const kindOf = ({ image = 'keywell' }) => basename(image).split(':')[0];

/** `docker compose config`, with every profile, and with only these variables. */
export function composeConfig(file, variables) {
  const args = ['-f', file, '--env-file', '/dev/null', '--profile', '*', 'config', '--format', 'json'];
  return output('docker-compose', args, { cwd: ROOT, env: { PATH: process.env.PATH, ...variables } }).then(
    JSON.parse,
  );
}

export class LocalCompose {
  running = {};
  #ports = {};
  #volumes = {};

  /** Starts all but Grafana, each kind after those that it needs. */
  static async up({ services }) {
    const local = Object.assign(new LocalCompose(), { services });
    for (const [name, service] of Object.entries(services)) {
      local.#ports[name] = {};
      for (const port of PORTS[kindOf(service)]) local.#ports[name][port] = await freePort();
    }
    for (const kind of ['postgres', 'redis', 'keywell', 'nginx', 'prometheus']) {
      const names = Object.keys(services).filter((name) => kindOf(services[name]) === kind);
      await Promise.all(names.map(async (name) => (local.running[name] = await local[kind](name))));
    }
    return local;
  }

  checkHealth(name) {
    const [, program, ...args] = this.services[name].healthcheck.test.map((word) =>
      this.#localize(name, word),
    );
    // For a check that names no port.
    const env = { ...this.#settings(name), PGPORT: this.#ports[name][5432] };
    return program === 'keywell'
      ? run(process.execPath, [BIN, ...args], { env })
      : run(program, args, { env });
  }

  async postgres(name) {
    const { environment, volumes } = this.services[name];
    const socket = volumes.find(({ target }) => target === '/var/run/postgresql');
    const settings = socket ? [`unix_socket_directories=${this.#folder(socket)}`] : [];
    const postgres = await Postgres.create({ port: this.#ports[name][5432], settings });
    // What the image's entry point does.
    if (environment.POSTGRES_PASSWORD) {
      writeFileSync(join(postgres.directory, 'pg_hba.conf'), 'host all all all scram-sha-256\n');
      await postgres.sql(
        `ALTER USER postgres PASSWORD '${environment.POSTGRES_PASSWORD}'; SELECT pg_reload_conf()`,
      );
    }
    return postgres;
  }

  redis(name) {
    const [program, ...args] = this.services[name].command;
    const place = ['--bind', '127.0.0.1', '--port', this.#ports[name][6379]];
    return new Daemon(program, [...args, ...place], { cwd: scratchDir() }).launch(/Ready to accept/);
  }

  keywell(name) {
    return Keywell.start(this.services[name].command.join(' '), this.#settings(name));
  }

  async nginx(name) {
    const nginx = await Nginx.create((address) => this.#localize(name, address));
    this.#ports[name][8080] = nginx.env.PORT;
    return nginx;
  }

  async prometheus(name) {
    const port = this.#ports[name][9090];
    const args = this.services[name].command.map((word) => this.#localize(name, word));
    const prometheus = new Daemon('prometheus', [...args, `--web.listen-address=127.0.0.1:${port}`]);
    return Object.assign(await prometheus.launch(/Server is ready/), { port });
  }

  #settings(name) {
    const service = this.services[name];
    const isKeywell = kindOf(service) === 'keywell';
    const given = Object.entries({ ...(isKeywell && IMAGE_SETTINGS), ...service.environment });
    const {
      3000: PORT,
      50051: KGS_PORT,
      [service.environment?.METRICS_PORT]: METRICS_PORT,
    } = this.#ports[name];
    return {
      PATH: process.env.PATH,
      ...Object.fromEntries(given.map(([setting, value]) => [setting, this.#localize(name, value)])),
      ...(isKeywell && {
        HOST: '127.0.0.1',
        PORT,
        KGS_PORT,
        METRICS_PORT,
        PGPORT: this.#ports.postgres[5432],
      }),
    };
  }

  /** Turns the addresses and mounted paths that service `name` sees into local ones. */
  #localize(name, text) {
    const mounts = this.services[name].volumes ?? [];
    return this.#relocate(name, text).replace(/(?<=^|=)\/[\w/.]+/g, (path) => {
      const mount = mounts.find(({ target }) => path.startsWith(target));
      return mount ? path.replace(mount.target, this.#folder(mount, name)) : path;
    });
  }

  #relocate(name, text) {
    const serviceAt = (host) =>
      Object.keys(this.services).find((each) =>
        [each, this.services[each].networks?.default?.ipv4_address].includes(host),
      );
    return text.replace(/([\w.-]+):(\d+)\b|^[\d.]{7,}$/g, (whole, host, port) => {
      if (!host) return serviceAt(whole) === 'nginx' ? '127.0.0.1' : whole;
      const service = host === '127.0.0.1' ? name : serviceAt(host);
      if (!service) return whole;
      if (!this.#ports[service][port]) throw new Error(`${name} names ${whole}, where nothing listens`);
      return `127.0.0.1:${this.#ports[service][port]}`;
    });
  }

  #folder({ type, source }, name) {
    if (this.#volumes[source]) return this.#volumes[source];
    const folder = (this.#volumes[source] = scratchDir());
    chmodSync(folder, 0o777);
    for (const file of type === 'bind' ? readdirSync(source) : []) {
      writeFileSync(join(folder, file), this.#relocate(name, readFileSync(join(source, file), 'utf8')));
    }
    return folder;
  }
}
