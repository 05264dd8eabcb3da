import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Keywell, useTemplate } from '../support/keywell.js';
import { output, ROOT } from '../support/processes.js';

it('starts from nothing, prints commands that work, and has the links again after Ctrl-C', async () => {
  const keywell = await Keywell.start('start');
  const { DATA_DIR, PORT, KGS_PORT } = keywell.env;
  for (const place of [`http://localhost:${PORT}`, `127.0.0.1:${KGS_PORT}`, join(DATA_DIR, 'admin-token')]) {
    expect(keywell.log).toContain(place);
  }
  const modes = ['.', 'admin-token', 'kgs-token'].map((name) => statSync(join(DATA_DIR, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);

  const lease = /^ {2}(.*npx keywell keys lease 5)$/m.exec(keywell.log)[1];
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  expect(await output('sh', ['-c', lease], { cwd: ROOT, env })).toMatch(/^(\w{7}\n){5}$/);
  const { short_code } = await keywell.admin.link();
  expect((await keywell.visit('/healthz')).status).toBe(200);
  expect((await keywell.visit('/readyz')).body).toEqual({ status: 'ok', database: true, keys: true });
  expect((await keywell.visit('/api/docs')).body).toContain('swagger-ui');

  expect(await keywell.stop('SIGINT')).toBe(0);
  await keywell.start();
  expect(await keywell.follow(short_code)).toBe('https://example.com/');
  expect((await keywell.kgs.GetPool()).pool.skipped).toBe(0);
  expect(keywell.log).not.toContain('"level"');
});

it('runs a key service alone with no set-up', async () => {
  const keywell = await useTemplate(await Keywell.prepare('kgs --embedded')).start();
  expect((await keywell.kgs.LeaseKeys({ count: 3 })).keys).toHaveLength(3);
  await expect(keywell.visit('/healthz')).rejects.toMatchObject({ code: 'ECONNREFUSED' });

  const second = useTemplate(await Keywell.prepare('kgs --embedded', { KGS_PORT: keywell.env.KGS_PORT }));
  await expect(second.start()).rejects.toThrow(/exited with 1: keywell: The KGS cannot listen .*KGS_PORT/);
});

it.each([
  ['start', { PORT: 'eighty' }, /PORT: must be a port/],
  ['start', { BASE_URL: 'https://sho.example/path' }, /BASE_URL: must have no path/],
  ['start', { DATABASE_URL: 'mysql://secret@db' }, /DATABASE_URL: must be a postgres:\/\/ URL\n$/],
  ['start', { ADMIN_TOKEN: 'short' }, /ADMIN_TOKEN: must be at least 16/],
  ['start', { HOST: '0.0.0.0' }, /BASE_URL: is required/],
  ['kgs', {}, /DATABASE_URL: is required.*--embedded/],
  ['api', {}, /DATABASE_URL: is required/],
])('refuses to run %s with %j, names the setting, and writes nothing', async (command, settings, cause) => {
  const keywell = await Keywell.prepare(command, settings);
  await expect(keywell.start()).rejects.toThrow(cause);
  expect(await keywell.exited).toBe(1);
  expect(readdirSync(join(keywell.env.DATA_DIR, '..'))).toEqual([]);
});
