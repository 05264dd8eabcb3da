import { execFileSync } from 'node:child_process';
import { chownSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Keywell, must } from '../support/keywell.js';
import { freePort, output, ROOT, scratchDir } from '../support/processes.js';

const INSTALL_MS = 900_000;
const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const PROGRAM = `
  import { KeyClient, Refusal } from 'keywell/client';

  const client = new KeyClient({ address: process.argv[2], token: process.argv[3] });
  const keys: string[] = await client.takeMany(2);
  // @ts-expect-error: it would compile if the client had no types.
  const refusal: unknown = await client.takeMany('many').catch((error: unknown) => error);
  console.log(keys.length, refusal instanceof Refusal);
  client.close();`;

function usersDir() {
  const path = scratchDir();
  if (user.uid) chownSync(path, user.uid, user.gid);
  return path;
}

/** The way to the registry and nothing else: no tool of the checkout, no cache, and no other setting. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^NODE_EXTRA_CA_CERTS$|_proxy$/i.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  HOME: usersDir(),
  npm_config_registry: execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim(),
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
};
const asUser = (cwd, file, ...args) => output(file, args, { ...user, env, cwd, timeout: INSTALL_MS });

async function packed() {
  const folder = scratchDir();
  const printed = await output('npm', ['pack', '--pack-destination', folder], {
    cwd: ROOT,
    // With Jest's own value, Vite would put React's development build into the checkout and the package.
    env: { ...process.env, NODE_ENV: undefined },
    timeout: INSTALL_MS,
  });
  return join(folder, printed.trim().split('\n').at(-1));
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const folder = usersDir();
  const names = await output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  });
  for (const name of names.split('\0'))
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(folder, name));
  const commit = 'git -c user.name=Test -c user.email=test@example.com commit -qm Test';
  await asUser(folder, 'sh', '-ec', `git init -q; git add -A; ${commit}`);
  return `git+file://${folder}`;
}

it.concurrent.each([
  ['npm pack', packed],
  ['a git URL', gitUrl],
])(
  'installs from %s, then shortens, redirects, serves the console and gives a typed client',
  async (_, source) => {
    const cwd = usersDir();
    writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
    if (user.uid) chownSync(join(cwd, 'package.json'), user.uid, user.gid);
    const tools = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
    await asUser(cwd, 'npm', 'install', await source(), ...tools);

    const ports = { PORT: await freePort(), KGS_PORT: await freePort() };
    const keywell = new Keywell(join(cwd, 'node_modules/.bin/keywell'), ['start'], {
      ...user,
      cwd,
      env: { ...env, ...ports },
    });
    keywell.env = { ...ports, DATA_DIR: join(cwd, 'data') };
    await keywell.start();

    const link = await keywell.admin.link({ long_url: 'https://example.com/installed' });
    expect(await keywell.follow(link.short_code)).toBe('https://example.com/installed');
    const [, script] = /src="(\/admin\/assets\/[^"]+\.js)"/.exec(must(200, await keywell.visit('/admin/')));
    expect((await keywell.visit(script)).headers['content-type']).toContain('javascript');

    writeFileSync(join(cwd, 'program.ts'), PROGRAM);
    await asUser(
      cwd,
      'node_modules/.bin/tsc',
      '--strict',
      '--module',
      'nodenext',
      '--types',
      'node',
      'program.ts',
    );
    expect(await asUser(cwd, 'node', 'program.js', keywell.address, keywell.adminToken)).toBe('2 true\n');
    expect(await keywell.stop()).toBe(0);
  },
  INSTALL_MS,
);
