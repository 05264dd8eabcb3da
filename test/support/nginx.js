import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOKENS } from './cluster.js';
import { Keywell } from './keywell.js';
import { eventually, freePort, ROOT, scratchDir } from './processes.js';

/** nginx on deploy/nginx.conf, with nothing changed but addresses and paths. It has a Keywell's HTTP doors. */
export class Nginx extends Keywell {
  /** `locate` gives the local address for each upstream's address in the file, in order. */
  static async create(locate) {
    const directory = scratchDir();
    const [file, accessLog] = ['nginx.conf', 'access.log'].map((name) => join(directory, name));
    const [PORT, grafanaPort] = [await freePort(), await freePort()];
    let upstreams = 0;
    const configuration = readFileSync(join(ROOT, 'deploy/nginx.conf'), 'utf8')
      .replace(/[\d.]{7,}:\d+/g, (address) => locate(address, upstreams++))
      .replace('listen 8080', `listen 127.0.0.1:${PORT}`)
      .replace('listen 8081', `listen 127.0.0.1:${grafanaPort}`)
      .replaceAll('/tmp/', `${directory}/`)
      .replace('/dev/stdout', accessLog);
    writeFileSync(file, configuration);
    const nginx = new Nginx('nginx', ['-e', 'stderr', '-c', file, '-g', 'daemon off;']);
    return Object.assign(nginx, { env: { ...TOKENS, PORT }, accessLog }).launch(/start worker process /);
  }

  static async before(apis) {
    const nobody = await freePort();
    return Nginx.create((_address, i) => `127.0.0.1:${apis[i]?.env.PORT ?? nobody}`);
  }

  get logged() {
    return readFileSync(this.accessLog, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** Replaces the workers, as a change of the file does. */
  async reload() {
    const from = this.log.length;
    this.signal('SIGHUP');
    await eventually(() => /worker process \d+ exited/.test(this.log.slice(from)));
  }

  /** SIGKILL would leave the workers running. */
  kill() {
    return this.stop();
  }
}
