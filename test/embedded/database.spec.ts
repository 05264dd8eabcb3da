import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Keywell, startProduct, times, useTemplate } from '../support/keywell.js';
import { eventually, output, ROOT, scratchDir } from '../support/processes.js';

const contents = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);

it('syncs its write-ahead log before it acknowledges a link, and its data at a checkpoint', async () => {
  const syncs = join(scratchDir(), 'syncs');
  const spy = join(ROOT, 'test/support/record-syncs.cjs');
  const keywell = await startProduct({ NODE_OPTIONS: `--require ${JSON.stringify(spy)}`, SYNC_LOG: syncs });
  const count = (pattern) => readFileSync(syncs, 'utf8').match(pattern)?.length ?? 0;
  // Until then the refill commits too.
  await eventually(async () => (await keywell.kgs.GetPool()).pool.unused >= 1_000_000);

  for (let i = 0; i < 20; i++) {
    const before = count(/pg_wal\/0/g);
    await keywell.admin.link();
    expect(count(/pg_wal\/0/g)).toBeGreaterThan(before);
  }
  const before = count(/base\/\d+\/\d+/g);
  await keywell.stop();
  expect(count(/base\/\d+\/\d+/g)).toBeGreaterThan(before);
});

it('checkpoints, vacuums and freezes old rows by itself', async () => {
  const { DATA_DIR } = useTemplate(await Keywell.prepare('start')).env;
  const program = `
    import { EmbeddedDatabase } from '${ROOT}/dist/libs/embedded-database/src/index.js';
    import { eventually } from '${ROOT}/test/support/processes.js';
    const database = await EmbeddedDatabase.open(process.argv[2]);
    const value = async (sql) => Object.values((await database.pool.query(sql)).rows[0])[0];
    const checkpoint = () => value('SELECT redo_lsn FROM pg_control_checkpoint()');
    const first = await checkpoint();
    await database.pool.query("CREATE TABLE churn AS SELECT repeat('x', 1500) FROM generate_series(1, 30000); DELETE FROM churn");
    await eventually(async () => (await checkpoint()) !== first && (await value("SELECT pg_relation_size('churn') = 0")));
    await database.pool.query('CREATE TABLE growing AS SELECT 1');
    for (let i = 0; i < 200; i++) await value('SELECT pg_current_xact_id()');
    await database.pool.query('SET vacuum_freeze_table_age = 150');
    await eventually(() => value("SELECT age(relfrozenxid) < 150 FROM pg_class WHERE relname = 'growing'"));
    console.log('kept up');
    await database.close();`;
  const file = join(scratchDir(), 'churn.mjs');
  writeFileSync(file, program);
  expect(await output(process.execPath, [file, DATA_DIR])).toBe('kept up\n');
});

it('refuses a second process, but not the next start after a crash', async () => {
  const first = await startProduct();
  const { short_code } = await first.admin.link();
  const second = await Keywell.prepare('start', { DATA_DIR: first.env.DATA_DIR });
  await expect(second.start()).rejects.toThrow(
    /exited with 1: keywell: .* is in use by another Keywell process/,
  );
  await first.kill();
  await second.start();
  expect(await second.follow(short_code)).toBe('https://example.com/');
});

it.each([
  ['a later format', (folder) => writeFileSync(join(folder, 'KEYWELL_FORMAT'), 'keywell-embedded 2\n')],
  ['another PostgreSQL', (folder) => writeFileSync(join(folder, 'PG_VERSION'), '17\n')],
  ["someone else's files", (folder) => rmSync(join(folder, 'KEYWELL_FORMAT'))],
])('refuses a directory with %s, untouched', async (_name, alter) => {
  const keywell = useTemplate(await Keywell.prepare('start'));
  const folder = join(keywell.env.DATA_DIR, 'database');
  alter(folder);
  const before = contents(folder);
  await expect(keywell.start()).rejects.toThrow(/unknown format .* left untouched/);
  expect(contents(folder)).toEqual(before);
});

it('starts over when the first start was cut short', async () => {
  const keywell = await Keywell.prepare('kgs --embedded');
  const folder = join(keywell.env.DATA_DIR, 'database');
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}.unfinished`, '');
  writeFileSync(join(folder, 'PG_VERSION'), '19\n');
  await keywell.start();
  expect((await keywell.kgs.LeaseKeys({ count: 1 })).keys).toHaveLength(1);
  expect(existsSync(`${folder}.unfinished`)).toBe(false);
});

it.each(['database', ''])('repeats no key after an old copy of DATA_DIR/%s is put back', async (part) => {
  const keywell = await useTemplate(await Keywell.prepare('kgs --embedded')).start();
  const [folder, copy] = [join(keywell.env.DATA_DIR, part), scratchDir()];
  const lease = async () =>
    (await times(2, () => keywell.kgs.LeaseKeys({ count: 5_000 }))).flatMap(({ keys }) => keys);
  await keywell.stop();
  cpSync(folder, copy, { recursive: true });
  await keywell.restart();
  const before = await lease();

  await keywell.stop();
  rmSync(folder, { recursive: true });
  cpSync(copy, folder, { recursive: true });
  await keywell.restart();
  expect(new Set([...before, ...(await lease())]).size).toBe(20_000);
});
