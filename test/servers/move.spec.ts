import { writeFileSync } from 'node:fs';
import { edited, fill, newPath, view } from '../support/backups.js';
import { startPart, TOKENS } from '../support/cluster.js';
import { Keywell, must } from '../support/keywell.js';
import { Postgres } from '../support/postgres.js';
import { eventually } from '../support/processes.js';

const [file, fromServers] = [newPath(), newPath()];
const refusal = (message) => ({ code: 1, stderr: expect.stringMatching(message) });
const BASE_URL = 'https://short.example';
let postgres, data, saved, leased;
let databases = 0;

async function newDatabase() {
  await postgres.sql(`CREATE DATABASE db${++databases} OWNER keywell`);
  return postgres.url(`db${databases}`).replace('postgres@', 'keywell@');
}

const prepare = (settings) => Keywell.prepare('start', { BASE_URL, ...TOKENS, ...settings });
const lease = async (keywell, pool) => (await keywell.kgs.LeaseKeys({ pool, count: 5_000 })).keys;

async function db(keywell, ...args) {
  expect(await keywell.cli(['db', ...args])).toMatchObject({ code: 0 });
  return keywell;
}

beforeAll(async () => {
  postgres = await Postgres.create({ settings: ['timezone=Asia/Kathmandu'] });
  await postgres.sql('CREATE ROLE keywell LOGIN');
  const embedded = await (await prepare()).start();
  data = await fill(embedded);
  await embedded.kgs.CreatePool({ name: 'tight', alphabet: '0123456789', length: 7, restore_skip: 1_000 });
  await embedded.kgs.CreatePool({ name: 'small', alphabet: '0123456789', length: 6 });
  leased = await lease(embedded);
  saved = await view(embedded, data);
  expect(await embedded.cli(['db', 'backup', file])).toMatchObject(
    refusal(/in use by another Keywell process/),
  );
  await embedded.stop();
  await db(embedded, 'backup', file);
});

it('moves everything from the embedded database to a server, and carries on there', async () => {
  const keywell = await (
    await db(await prepare({ DATABASE_URL: await newDatabase() }), 'restore', file)
  ).start();
  expect(await view(keywell, data)).toEqual(saved);

  expect((await keywell.account()).id).toBe(data.account.id + 1);
  expect(
    (await keywell.admin.shorten({ long_url: 'https://example.com/', custom_alias: 'größe' })).status,
  ).toBe(409);
  await keywell.admin.link();
  expect(new Set([...leased, ...(await lease(keywell))]).size).toBe(10_000);
  await expect(lease(keywell, 'small')).rejects.toThrow(/paused/);
  await keywell.stop();
});

it('moves into three databases, and backs those up while it runs', async () => {
  const split = await prepare({
    DATABASE_URL: await newDatabase(),
    KGS_DATABASE_URL: await newDatabase(),
    ANALYTICS_DATABASE_URL: await newDatabase(),
  });
  await (await db(split, 'restore', file)).start();
  expect(await view(split, data)).toEqual(saved);

  await db(split, 'backup', fromServers);
  await split.stop();
});

it('moves from there back into an embedded database', async () => {
  const embedded = await (await db(await prepare(), 'restore', fromServers)).start();
  expect(await view(embedded, data)).toEqual(saved);
  await embedded.stop();
});

it('repeats no key when one backup is restored again and again, even without the marks', async () => {
  const DATABASE_URL = await newDatabase();
  const keys = [];
  for (let round = 0; round < 3; round++) {
    const kgs = await Keywell.prepare('kgs', { DATABASE_URL });
    await (await db(kgs, 'restore', '--replace', file)).start();
    keys.push(...(await lease(kgs, 'tight')));
    await kgs.stop();
  }
  expect(new Set(keys).size).toBe(15_000);
});

it('makes the tables that a start would, and a running API forget what a restore undid', async () => {
  const indexes = () =>
    postgres.sql(
      `SELECT indexdef FROM pg_indexes UNION SELECT pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1`,
    );
  const keywell = await startPart('start', postgres, { BASE_URL });
  await keywell.admin.get('/api/stats');
  const { short_code } = await keywell.admin.link();
  expect(await keywell.follow(short_code)).toBe('https://example.com/');
  const before = await indexes();

  await db(keywell, 'restore', '--replace', file);
  await eventually(async () => (await keywell.follow(short_code)) === 404);
  expect(await indexes()).toEqual(before);
  expect(await postgres.sql('SELECT DISTINCT xid FROM links.link_changes')).toEqual([{ xid: '1' }]);
  must(200, await keywell.admin.patch(`/api/links/${data.codes[0]}`, { disabled: true }));
  expect(await keywell.follow(data.codes[0])).toBe(410);
  await keywell.stop();
});

it('restores a backup from before a migration, and then runs that', async () => {
  const older = edited(file, (text) => {
    const [format, first, ...rest] = text.trim().split('\n');
    const manifest = JSON.parse(first);
    const isLost = (name) => name.startsWith('clicks.');
    Object.assign(
      manifest.schemas.find(({ name }) => name === 'clicks'),
      { migrations: [], tables: [], sequences: [] },
    );
    return [
      format,
      JSON.stringify(manifest),
      ...rest.filter((page) => !isLost(JSON.parse(page).table)),
      '',
    ].join('\n');
  });
  const keywell = await (
    await db(await prepare({ DATABASE_URL: await newDatabase() }), 'restore', older)
  ).start();
  expect(await view(keywell, data)).toMatchObject({ links: saved.links, statistics: { clicks: 0 } });
  await keywell.stop();
});

describe('a restore that is refused or fails', () => {
  let keywell, code;

  beforeAll(async () => {
    keywell = await (await prepare({ DATABASE_URL: await newDatabase() })).start();
    code = (await keywell.admin.link()).short_code;
  });

  const replacing = (from, to) => () => ['--replace', edited(file, (text) => text.replace(from, to))];
  function notBackup() {
    const path = newPath();
    writeFileSync(path, 'code,url\n');
    return ['--replace', path];
  }

  it.each([
    ['without --replace', () => [file], /left untouched. Add --replace/],
    ['for a missing file', () => ['--replace', newPath()], /no such file/],
    ['for another kind of file', notBackup, /is not a Keywell backup/],
    ['for a missing page', replacing(/\n{"table":"links.links".*/, ''), /is damaged/],
    [
      'for a later version',
      replacing('"CreateKgs', '"Later1900000000000","CreateKgs'),
      /later version .* Later19/,
    ],
    ['for other columns', replacing('"long_url"', '"url"'), /table links.links is not as/],
    [
      'for a row that the database rejects',
      replacing('"kgs.pools","rows":["(', '$&x'),
      /invalid input syntax/,
    ],
  ])('changes nothing: %s', async (_name, args, message) => {
    expect(await keywell.cli(['db', 'restore', ...args()])).toMatchObject(refusal(message));
    must(200, await keywell.admin.get(`/api/links/${code}`));
  });
});

it('writes no backup of a database that Keywell has never used', async () => {
  for (const settings of [{}, { DATABASE_URL: await newDatabase() }]) {
    const keywell = await prepare(settings);
    expect(await keywell.cli(['db', 'backup', newPath()])).toMatchObject(refusal(/nothing to back up/));
  }
});
