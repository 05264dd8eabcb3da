import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BIN, must, startProduct } from '../support/keywell.js';
import { ROOT, run } from '../support/processes.js';

// These fetch, start or test Keywell, for which the server of this test stands in.
const SET_UP = /^(git|cd|npm|docker) .*|^.*\bkeywell start\b.*/gm;

it("runs the README's examples as written", async () => {
  const keywell = await startProduct();
  const { PORT, KGS_PORT, DATA_DIR } = keywell.env;
  const script = [...readFileSync(join(ROOT, 'README.md'), 'utf8').matchAll(/```sh\n([^]*?)```/g)]
    .map(([, block]) => block.replaceAll(SET_UP, ''))
    .join('')
    .replaceAll(/:3000\b/g, `:${PORT}`)
    .replaceAll(/:50051\b/g, `:${KGS_PORT}`);
  expect(script).toMatch(/^npx keywell /m);

  const cwd = dirname(DATA_DIR);
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, join(cwd, 'node_modules/.bin/keywell'));
  // By itself curl exits with 0 after an error reply, and might follow a link away from this server.
  writeFileSync(join(cwd, '.curlrc'), 'fail-with-body\nmax-redirs = 0\n');
  const env = { PATH: process.env.PATH, HOME: cwd, PORT, KGS_PORT, npm_config_offline: 'true' };

  const { code, stdout, stderr } = await run('bash', ['-exo', 'pipefail', '-c', script], { cwd, env });
  expect(code === 0 ? 'passed' : stdout + stderr).toBe('passed');
  expect(must(200, await keywell.admin.get('/api/links')).links).not.toEqual([]);
});
