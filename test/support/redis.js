import { Daemon, eventually, freePort, output, scratchDir } from './processes.js';

/** A Redis server of its own. */
export class Redis extends Daemon {
  static async create(settings = [], clientOptions = []) {
    const port = await freePort();
    const args = [
      '--bind',
      '127.0.0.1',
      '--port',
      port,
      '--save',
      '',
      ...settings.map((setting) => String(setting).replace('$PORT', port)),
    ];
    return Object.assign(new Redis('redis-server', args, { cwd: scratchDir() }), {
      port,
      clientOptions,
    }).start();
  }

  /** Three masters, each with `replicas` of its own. */
  static async cluster(replicas = 0, ownSettings = [], clientOptions = []) {
    const nodes = [];
    for (let i = 0; i < 3 * (1 + replicas); i++) {
      const settings = [
        '--cluster-enabled',
        'yes',
        '--cluster-port',
        await freePort(),
        '--cluster-node-timeout',
        1_000,
      ];
      nodes.push(
        await Redis.create([...settings, '--repl-diskless-sync-delay', 0, ...ownSettings], clientOptions),
      );
    }
    const addresses = nodes.map(({ port }) => `127.0.0.1:${port}`);
    await output('redis-cli', [
      ...clientOptions,
      '--cluster',
      'create',
      ...addresses,
      '--cluster-replicas',
      replicas,
      '--cluster-yes',
    ]);
    for (const node of nodes)
      await eventually(async () => (await node.cli('CLUSTER', 'INFO')).includes('cluster_state:ok'));
    return nodes;
  }

  start() {
    return this.launch(/Ready to accept connections/);
  }

  get url() {
    return `redis://127.0.0.1:${this.port}`;
  }

  async cli(...command) {
    return (await output('redis-cli', ['-c', '-p', this.port, ...this.clientOptions, ...command])).trim();
  }
}
