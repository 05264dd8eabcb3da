import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { edited, fill, newPath, view } from '../support/backups.js';
import { BIN, Keywell, startProduct } from '../support/keywell.js';

const file = newPath();
const refusal = (message) => ({ code: 1, stderr: expect.stringMatching(message) });
let keywell, data, saved;

function withBytes(change) {
  const copy = newPath();
  writeFileSync(copy, change(readFileSync(file)));
  return copy;
}

beforeAll(async () => {
  keywell = await startProduct();
  data = await fill(keywell);
  saved = await view(keywell, data);
  await keywell.stop();
  expect(await keywell.cli(['db', 'backup', file])).toMatchObject({ code: 0 });
});

it('writes one file that only its owner can read, and never replaces a file', async () => {
  expect(readdirSync(dirname(file))).toEqual(['keywell.backup']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await keywell.cli(['db', 'backup', file])).toMatchObject(refusal(/exists/));
});

it.each([
  ['is cut short', () => withBytes((bytes) => bytes.subarray(0, -4)), /is damaged or cut short/],
  ['has a wrong byte', () => withBytes((bytes) => bytes.with(-9_000, ~bytes.at(-9_000))), /is damaged/],
  [
    'has a later format',
    () => edited(file, (text) => text.replace('1', '2')),
    /unknown format \(keywell-backup 2\)/,
  ],
])('refuses a file that %s, before it opens a database', async (_name, make, message) => {
  const fresh = await Keywell.prepare('start');
  expect(await fresh.cli(['db', 'restore', '--replace', make()])).toMatchObject(refusal(message));
  expect(existsSync(fresh.env.DATA_DIR)).toBe(false);
});

it('overwrites nothing unasked', async () => {
  expect(await keywell.cli(['db', 'restore', file])).toMatchObject(refusal(/left untouched. Add --replace/));
});

it('keeps the old data when a restore is killed', async () => {
  const other = edited(file, (text) => text.replaceAll('example.com/edited', 'example.com/other'));
  const restore = spawn(process.execPath, [BIN, 'db', 'restore', '--replace', other], { env: keywell.env });
  restore.stderr.on('data', (text) => text.includes('rows restored') && restore.kill('SIGKILL'));
  expect(await once(restore, 'close')).toEqual([null, 'SIGKILL']);
  await keywell.restart();
  expect(await view(keywell, data)).toEqual(saved);
});

it('goes back to the backup, whole, and gives out no key or alias that was issued since', async () => {
  const lease = async () => (await keywell.kgs.LeaseKeys({ count: 5_000 })).keys;
  const [{ short_code }, before] = [await keywell.admin.link(), await lease()];
  await (await keywell.account()).link({ custom_alias: 'poster' });
  await keywell.stop();

  expect(await keywell.cli(['db', 'restore', '--replace', file])).toMatchObject({ code: 0 });
  await keywell.restart();
  expect(await keywell.follow(short_code)).toBe(404);
  expect(await view(keywell, data)).toEqual(saved);
  const newcomer = await keywell.account();
  expect((await newcomer.shorten({ url: 'example.com', custom_alias: 'poster' })).status).toBe(409);
  expect(new Set([...before, ...(await lease())]).size).toBe(10_000);
  expect((await keywell.kgs.GetPool()).pool.skipped).toBeGreaterThan(1e9);
});
