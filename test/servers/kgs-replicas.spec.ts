import { KeyClient } from 'keywell/client';
import { startPart, TOKENS } from '../support/cluster.js';
import { keyNumbered, poolSecrets } from '../support/key-oracle.js';
import { times } from '../support/keywell.js';
import { Postgres } from '../support/postgres.js';
import { atCleanUp, eventually } from '../support/processes.js';

let postgres, replicas, kgs;
beforeAll(async () => {
  postgres = await Postgres.create();
  replicas = await times(2, () => startPart('kgs', postgres));
  kgs = replicas[0].kgs;
});

function open(pool, options) {
  const address = replicas.map(({ address }) => address).join(',');
  const client = new KeyClient({ address, token: TOKENS.KGS_TOKEN, pool, ...options });
  atCleanUp(() => client.close());
  return client;
}

const status = async (pool) => (await eventually(() => kgs.GetPool({ pool }))).pool;

/** Keys of the default pool as sorted numbers, of which ten million fit where strings would not. */
function sortedValues(batches, alphabet) {
  const digits = new Uint8Array(128);
  Buffer.from(alphabet).forEach((byte, digit) => (digits[byte] = digit));
  const text = Buffer.concat(batches);
  const values = new Float64Array(text.length / 7);
  for (let i = 0; i < text.length; i++) values[(i / 7) | 0] = values[(i / 7) | 0] * 62 + digits[text[i]];
  return values.sort();
}

it('issues no key twice, and none both leased and granted, while replicas and PostgreSQL are killed', async () => {
  const secrets = await poolSecrets(postgres);
  const history = { batches: [], leased: 0, granted: new Set(), tooLate: 0, failures: 0 };
  let running = true;
  const load = times(8, async (worker) => {
    const client = open('default', { deadlineMs: 10_000 });
    for (let turn = worker; running; turn++) {
      try {
        const keys = await client.lease([1, 10, 999, 5_000, 40_000][turn % 5]);
        history.batches.push(Buffer.from(keys.join('')));
        history.leased += keys.length;
        // The keys that the other clients' leases are about to reach.
        const [{ leased_to }] = await postgres
          .sql('SELECT leased_to FROM kgs.pools')
          .catch(() => [{ leased_to: 0 }]);
        const wanted = [1, 3_000, 20_000, 60_000, 200_000].map((ahead) =>
          keyNumbered(secrets, Number(leased_to) + ahead + worker),
        );
        for (const { key, outcome } of await client.claim(wanted, { holder: `worker ${worker}` })) {
          if (outcome === 'granted') history.granted.add(key);
          if (outcome === 'leased') history.tooLate++;
        }
      } catch {
        history.failures++;
      }
    }
  });
  const progress = (keys) => {
    const goal = history.leased + keys;
    return eventually(() => history.leased >= goal, 60_000);
  };

  let failuresWithOneReplica;
  try {
    for (const replica of replicas) {
      await progress(1_000_000);
      await replica.kill();
      await progress(1_000_000);
      await replica.start();
      // Longer than a client waits between attempts to reconnect.
      const reconnected = Date.now() + 1_500;
      await eventually(() => Date.now() > reconnected);
    }
    failuresWithOneReplica = history.failures;
    for (const victims of [[], [replicas[0]], replicas]) {
      await progress(1_000_000);
      await Promise.all([postgres, ...victims].map((victim) => victim.kill()));
      await postgres.restart();
      await Promise.all(victims.map((victim) => victim.start()));
    }
    await progress(Math.max(10_000_000 - history.leased, 500_000));
  } finally {
    running = false;
    await load;
  }

  const values = sortedValues(
    [...history.batches, Buffer.from([...history.granted].join(''))],
    secrets.alphabet,
  );
  expect(values.length).toBeGreaterThan(10_000_000);
  expect(values.filter((value, i) => value === values[i - 1])).toHaveLength(0);
  expect(Math.min(history.granted.size, history.tooLate)).toBeGreaterThan(100);
  expect(failuresWithOneReplica).toBe(0);
  expect((await status('default')).skipped).toBe(0);
}, 240_000);

it('accounts for every key of a pool that concurrent clients drain', async () => {
  const pool = 'million';
  await eventually(() => kgs.CreatePool({ name: pool, alphabet: 'aestix0123', length: 6 }));
  const secrets = await poolSecrets(postgres, pool);
  // Without an "s" or a "t" they spell nothing, so no key is both claimed and dropped.
  const wanted = Array.from({ length: 2_000 }, (_, i) => keyNumbered(secrets, i * 499)).filter(
    (key) => !/[st]/.test(key),
  );
  const [leased, granted] = [[], []];
  await times(8, async (worker) => {
    const client = open(pool);
    for (let size = 1 + worker * 997; size >= 1;) {
      try {
        leased.push(await client.lease(size));
      } catch (error) {
        if (error.code !== 'pool_exhausted') throw error;
        size >>= 1;
      }
      const [result] = wanted.length > 0 ? await client.claim([wanted.pop()], { holder: 'shop' }) : [];
      if (result?.outcome === 'granted') granted.push(result.key);
    }
  });
  // What each replica still holds.
  for (const { address } of replicas) {
    const client = open(pool, { address });
    for (let keys; (keys = await client.lease(1).catch(() => undefined));) leased.push(keys);
  }

  const keys = leased.flat();
  const final = await status(pool);
  expect(final).toMatchObject({
    state: 'POOL_STATE_EXHAUSTED',
    leased: keys.length,
    claimed: granted.length,
  });
  expect(Math.min(granted.length, final.dropped)).toBeGreaterThan(0);
  expect(new Set(keys.concat(granted)).size + final.dropped).toBe(1_000_000);
  expect(keys.length + granted.length + final.dropped).toBe(1_000_000);
});

it("doesn't over-fill when every replica refills at once", async () => {
  const pool = 'shared';
  await kgs.CreatePool({
    name: pool,
    alphabet: 'digits',
    length: 12,
    low_mark: 2_000_000,
    high_mark: 5_000_000,
  });
  await eventually(async () => (await status(pool)).unused >= 5_000_000);
  for (const replica of replicas) await replica.restart();
  const [{ stored }] = await postgres.sql(
    `SELECT sum(octet_length(keys))::integer / 12 AS stored FROM kgs.unused_keys JOIN kgs.pools ON id = pool_id WHERE name = '${pool}'`,
  );
  expect([stored, (await status(pool)).unused]).toEqual([5_000_000, 5_000_000]);
});

it('goes round a replica that is frozen', async () => {
  const client = open('default', { deadlineMs: 1_000 });
  replicas[1].freeze();
  try {
    for (let i = 0; i < 10; i++) expect(await client.lease(1_000)).toHaveLength(1_000);
  } finally {
    replicas[1].thaw();
  }
});

it("holds a client's rate and its revocation on all replicas", async () => {
  const { token } = await kgs.CreateClient({ name: 'limited', keys_per_minute: 10 });
  const clients = replicas.map(({ address }) => open('default', { token, address }));
  await clients[0].lease(6);
  await expect(clients[1].lease(6)).rejects.toMatchObject({ code: 'rate_limited' });
  await kgs.RevokeClient({ name: 'limited' });
  await eventually(() => expect(clients[1].lease(6)).rejects.toMatchObject({ code: 'token_invalid' }), 1_000);
});

it('fails no call when it is stopped under load, and skips nothing when it starts again', async () => {
  const client = open('default');
  let leases = 0;
  let running = true;
  const load = times(8, async () => {
    for (; running; leases++) await client.lease(1_500);
  });
  await eventually(() => leases > 20);
  expect(await replicas[1].stop()).toBe(0);
  await replicas[1].start();
  const goal = leases + 300;
  await eventually(() => leases > goal);
  running = false;
  await load;
  expect((await status('default')).skipped).toBe(0);
});
