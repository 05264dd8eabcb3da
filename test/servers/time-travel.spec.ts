// Each way back in time is tried with only the one sign that can give it away.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { startPart } from '../support/cluster.js';
import { Postgres, postgresProgram } from '../support/postgres.js';
import { cleanUp, eventually, output, scratchDir } from '../support/processes.js';

let postgres, replica, issued;
beforeEach(async () => {
  postgres = await Postgres.create();
  replica = await startPart('kgs', postgres);
  issued = [];
  await lease();
});
afterEach(cleanUp);

async function lease(pool = '', from = replica) {
  issued.push(...(await eventually(() => from.kgs.LeaseKeys({ pool, count: 20_000 }))).keys);
}

const repeats = () => issued.length - new Set(issued).size;
const status = async (pool) => (await replica.kgs.GetPool({ pool })).pool;

async function stopAndLoseMarks() {
  await replica.stop();
  rmSync(replica.env.DATA_DIR, { recursive: true });
}

/** Dumps the database, and returns what restores that dump into a cluster. */
async function dump() {
  const file = join(scratchDir(), 'dump');
  await output(postgresProgram('pg_dump'), ['-Fc', '-f', file, postgres.url()]);
  return (cluster) =>
    output(postgresProgram('pg_restore'), ['--clean', '--if-exists', '-d', cluster.url(), file]);
}

it('repeats no key when a lagging replica is promoted under a running KGS that never saw the lost leases', async () => {
  const standby = await postgres.replica();
  await standby.stop();
  await eventually(async () => (await status()).unused >= 1_000_000);
  replica.freeze();
  const other = await startPart('kgs', postgres);
  await lease('', other);
  await Promise.all([other.kill(), postgres.kill()]);

  const promoted = await standby.at(postgres.port).start();
  await promoted.sql('SELECT pg_promote()');
  replica.thaw();
  await lease();
  expect(repeats()).toBe(0);
  const { skipped, restore_skip } = await status();
  expect(skipped / restore_skip).toBeGreaterThanOrEqual(1);
  expect(skipped / restore_skip).toBeLessThan(2.001);
});

it('repeats no key when a dump is restored into the same cluster', async () => {
  const restore = await dump();
  await lease();
  await stopAndLoseMarks();
  await restore(postgres);
  await replica.restart();
  await lease();
  expect(repeats()).toBe(0);
});

it('repeats no key when one dump is restored into new clusters, twice', async () => {
  let restore = await dump();
  for (let round = 0; round < 3; round++) {
    await lease();
    await stopAndLoseMarks();
    const cluster = await Postgres.create();
    await restore(cluster);
    await replica.restart({ DATABASE_URL: cluster.url() });
    // A dump of a restored database gets the same OIDs again, so the clusters differ in their identifiers alone.
    if (round === 0) {
      postgres = cluster;
      restore = await dump();
    }
  }
  await lease();
  expect(repeats()).toBe(0);
});

it("repeats no key when a cold copy of the cluster's files is put back, twice", async () => {
  await postgres.stop();
  const putBack = postgres.copyFiles();
  await postgres.start();
  for (let round = 0; round < 2; round++) {
    await lease();
    await Promise.all([replica.kill(), postgres.stop()]);
    putBack();
    await postgres.start();
    await replica.restart();
  }
  await lease();
  expect(repeats()).toBe(0);
  await eventually(async () =>
    expect(
      await postgres.sql(
        'SELECT 1 FROM kgs.unused_keys JOIN kgs.pools ON id = pool_id WHERE first < leased_to',
      ),
    ).toEqual([]),
  );
});

it('pauses a small pool after a restore, says what to run, and resumes after that', async () => {
  const pool = 'coupons';
  await replica.kgs.CreatePool({ name: pool, alphabet: 'digits', length: 10 });
  const restore = await dump();
  await lease(pool);
  await stopAndLoseMarks();
  await restore(postgres);
  await replica.restart();

  const paused = { status: 'FAILED_PRECONDITION', details: expect.stringContaining('paused') };
  await expect(replica.kgs.LeaseKeys({ pool, count: 1 })).rejects.toMatchObject(paused);
  await expect(replica.kgs.ClaimKeys({ pool, keys: ['1234567890'], holder: 'h' })).rejects.toMatchObject(
    paused,
  );
  await replica.restart();
  const [, command] = /run: keywell (.*)/.exec((await replica.cli('pools status')).stdout);
  expect((await replica.cli(command.replace('N', '4000000000'))).code).toBe(0);
  await lease(pool);

  // The same backup and the same advice, a second time.
  await stopAndLoseMarks();
  await restore(postgres);
  await replica.restart();
  await replica.kgs.SkipAhead({ pool, count: 4e9 });
  await lease(pool);
  expect(repeats()).toBe(0);
});

it('resumes past its mark when that is further than the skip would reach', async () => {
  await replica.kgs.UpdatePool({ restore_skip: 1_000 });
  const restore = await dump();
  await lease();
  await replica.stop();
  await restore(postgres);
  await replica.restart();
  await lease();
  expect(repeats()).toBe(0);
});

it('skips nothing at a plain restart of the KGS or of PostgreSQL', async () => {
  await replica.restart();
  await lease();
  await postgres.stop();
  await postgres.start();
  await lease();
  expect([repeats(), (await status()).skipped]).toEqual([0, 0]);
});
