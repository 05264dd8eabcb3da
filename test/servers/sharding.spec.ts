import { Keywell, startProduct } from '../support/keywell.js';

// Each table, with the columns that are in all of its unique indexes.
const TABLES = `
  SELECT oid::regclass::text AS table, EXISTS
      (SELECT FROM pg_trigger WHERE tgrelid = class.oid AND NOT tgisinternal) AS has_triggers,
    EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND class.oid IN (conrelid, confrelid)) AS has_foreign_keys,
    ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = class.oid AND attnum > 0 AND NOT EXISTS
      (SELECT FROM pg_index WHERE indrelid = class.oid AND (indisunique OR indisexclusion)
         AND attnum <> ALL(indkey[0:indnkeyatts - 1]))) AS possible_keys
  FROM pg_class AS class
  WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::text IN ('links', 'clicks') AND relname <> 'migrations'`;

let keywell, plan, tables;
beforeAll(async () => {
  keywell = await startProduct();
  plan = JSON.parse((await keywell.cli('db distribute --plan --json')).stdout).tables;
  tables = await keywell.sql(TABLES);
});

const namesOf = (rows) => rows.map(({ table }) => table).sort();

it('says of every table of links and clicks whether it is sharded, and leaves out the KGS', () => {
  expect(namesOf(plan)).toEqual(namesOf(tables));
  expect(plan).toContainEqual({ table: 'links.links', shard_key: 'code' });
  expect(plan).toContainEqual({ table: 'links.link_changes', shard_key: null });
});

it('shards only tables that Citus takes: no triggers, no foreign keys, and the key in every unique index', () => {
  for (const { table, shard_key } of plan.filter(({ shard_key }) => shard_key)) {
    expect(tables.find((found) => found.table === table)).toEqual({
      table,
      has_triggers: false,
      has_foreign_keys: false,
      possible_keys: expect.arrayContaining([shard_key]),
    });
  }
});

it('says what is missing on a server without Citus, and on the embedded database', async () => {
  expect(await keywell.cli('db distribute')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('CREATE EXTENSION citus'),
  });
  expect(await (await Keywell.prepare('start')).cli('db distribute')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The embedded database can't be sharded"),
  });
});
