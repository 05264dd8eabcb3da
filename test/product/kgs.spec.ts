import { connect } from '../support/grpc.js';
import { keyNumbered, poolSecrets } from '../support/key-oracle.js';
import { startProduct, tally, times } from '../support/keywell.js';
import { eventually, freePort } from '../support/processes.js';

let keywell, kgs, secrets;
beforeAll(async () => {
  keywell = await startProduct({ METRICS_PORT: await freePort() });
  kgs = keywell.kgs;
  await kgs.CreatePool({ name: 'known', length: 8, high_mark: 5_000 });
  secrets = await poolSecrets(keywell, 'known');
});

const status = async (pool) => (await kgs.GetPool({ pool })).pool;
const lease = async (pool, count, as = kgs) => (await as.LeaseKeys({ pool, count })).keys;
const claim = async (keys, fields, as = kgs) =>
  (await as.ClaimKeys({ keys, holder: 'one', ...fields })).results.map(({ outcome }) =>
    outcome.replace('CLAIM_OUTCOME_', ''),
  );
const refused = (call, name, cause = /./) =>
  expect(call).rejects.toMatchObject({ status: name, details: expect.stringMatching(cause) });
const client = async (fields) => connect(keywell.address, (await kgs.CreateClient(fields)).token);

/** Keys of the pool "known" that no lease has reached, and that the word filter lets through. */
async function upcoming(count, ahead = 0) {
  const { capacity, remaining } = await status('known');
  const keys = Array.from({ length: count + 5 }, (_, i) =>
    keyNumbered(secrets, capacity - remaining + ahead + i),
  );
  const reports = await Promise.all(keys.map((key) => kgs.InspectKey({ pool: 'known', key })));
  return keys.filter((_key, i) => reports[i].state === 'KEY_STATE_NEVER_ISSUED').slice(0, count);
}

describe('leases', () => {
  it('gives concurrent callers the number they ask for, and no key twice', async () => {
    const sizes = [1, 7, 999, 1_000, 1_001, 20_000, 100_000];
    const batches = await times(21, (i) => lease('', sizes[i % 7]));
    expect(batches.map((keys) => keys.length)).toEqual([...sizes, ...sizes, ...sizes]);
    expect(new Set(batches.flat()).size).toBe(batches.flat().length);
    expect(batches.flat().filter((key) => !/^[0-9a-zA-Z]{7}$/.test(key))).toEqual([]);
  });

  it('generates what it needs when the pool is empty', async () => {
    await kgs.CreatePool({ name: 'empty', length: 7, high_mark: 0 });
    expect(new Set(await lease('empty', 25_000)).size).toBe(25_000);
    expect((await status('empty')).unused).toBe(0);
  });

  it.each([0, -1, 100_001])('refuses a count of %i', (count) =>
    refused(lease('', count), 'INVALID_ARGUMENT', /count/),
  );

  it('names an unknown pool, and refuses a malformed name', async () => {
    await refused(lease('nope', 1), 'NOT_FOUND', /"nope"/);
    await refused(lease('a\0b', 1), 'INVALID_ARGUMENT', /pool/);
  });

  it('can be used to its very last key, whole or nothing, and accounts for every key', async () => {
    const pool = 'small';
    await kgs.CreatePool({ name: pool, alphabet: 'aes0123456', length: 6 });
    await claim(['000000', 'a1e2s3'], { pool });
    const keys = (await times(9, () => lease(pool, 100_000))).flat();
    expect(await status(pool)).toMatchObject({
      state: 'POOL_STATE_NEARLY_EXHAUSTED',
      advice: expect.stringContaining('keywell pools create'),
    });

    const before = await status(pool);
    const left = Number(
      /has (\d+) keys left/.exec((await lease(pool, 100_000).catch((error) => error)).details)[1],
    );
    expect((await status(pool)).leased).toBe(before.leased);
    const last = [...(await lease(pool, left - 1)), ...(await lease(pool, 1))];
    await refused(lease(pool, 1), 'RESOURCE_EXHAUSTED', /0 keys left/);

    const all = new Set(keys.concat(last));
    const after = await status(pool);
    expect(after).toMatchObject({
      state: 'POOL_STATE_EXHAUSTED',
      leased: keys.length + left,
      unused: 0,
      claimed: 2,
      used_share: 1,
    });
    expect(all.size + after.claimed + after.dropped).toBe(1_000_000);
    expect([all.has('000000'), all.has('a1e2s3'), all.has('ass000'), after.dropped > 0]).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });
});

describe('claims', () => {
  it('gives a key to one holder in each scope, and again to the same one', async () => {
    expect(await claim(['launch', 'launch'])).toEqual(['GRANTED', 'GRANTED']);
    expect(await claim(['launch'])).toEqual(['GRANTED']);
    expect(await claim(['launch', 'Launch'], { holder: 'two' })).toEqual(['TAKEN', 'GRANTED']);
    expect(await claim(['launch'], { holder: 'two', scope: 'other' })).toEqual(['GRANTED']);
  });

  it('has one winner in a race', async () => {
    expect(tally(await times(30, (i) => claim(['raced'], { holder: `holder ${i}` })))).toEqual({
      GRANTED: 1,
      TAKEN: 29,
    });
  });

  it('answers for each key alone', async () => {
    const keys = [...(await lease('', 1)), 'LOGIN', 'bullshit', '', 'a\0b', 'x'.repeat(257), 'fine'];
    expect(await claim(keys)).toEqual([
      'LEASED',
      'RESERVED',
      'RESERVED',
      'INVALID',
      'INVALID',
      'INVALID',
      'GRANTED',
    ]);
  });

  it('claims nothing when it only validates', async () => {
    expect(await claim(['maybe'], { validate_only: true })).toEqual(['GRANTED']);
    expect(await claim(['maybe'], { holder: 'two' })).toEqual(['GRANTED']);
  });

  it('never leases a claimed key, stored or not', async () => {
    const [stored, neighbour] = await upcoming(2);
    const [notStored] = await upcoming(1, 15_000);
    expect(await claim([stored, notStored], { pool: 'known' })).toEqual(['GRANTED', 'GRANTED']);
    const keys = await lease('known', 20_000);
    expect([stored, notStored, neighbour].map((key) => keys.includes(key))).toEqual([false, false, true]);
  });

  it('refuses a call with no holder or too many keys', async () => {
    await refused(claim(['a'], { holder: '' }), 'INVALID_ARGUMENT', /holder/);
    await refused(claim(Array(10_001).fill('a')), 'INVALID_ARGUMENT', /10000/);
  });
});

describe('pools', () => {
  it.each([
    ['base62', 14, /^[0-9a-zA-Z]{14}$/],
    ['base58', 8, /^[1-9A-HJ-NP-Za-km-z]{8}$/],
    ['base36', 8, /^[0-9a-z]{8}$/],
    ['crockford32', 16, /^[0-9A-HJKMNP-TV-Z]{16}$/],
    ['digits', 10, /^\d{10}$/],
    ['"\\{},', 9, /^["\\{},]{9}$/],
  ])('stores and leases keys of %s, %i long', async (alphabet, length, shape) => {
    const name = `shape-${length}-${alphabet.replaceAll(/\W/g, '')}`;
    await kgs.CreatePool({ name, alphabet, length, high_mark: 0 });
    await kgs.RefillPool({ pool: name, count: 2_000 });
    expect((await lease(name, 1_500)).filter((key) => shape.test(key))).toHaveLength(1_500);
  });

  it.each([
    [{ alphabet: 'abca', length: 20 }, /"a" is repeated/],
    [{ alphabet: 'digits', length: 5 }, /million/],
    [{ alphabet: 'base62', length: 15 }, /4 to 14/],
    [{ alphabet: 'base64', length: 12 }, /not a known name/],
    [{ alphabet: 'ab c', length: 12 }, /" "/],
    [{ length: 7, low_mark: 10, high_mark: 5 }, /low_mark/],
  ])('refuses %j', (fields, cause) =>
    refused(kgs.CreatePool({ name: 'bad', ...fields }), 'INVALID_ARGUMENT', cause),
  );

  it('refuses a name that is in use', () =>
    refused(kgs.CreatePool({ name: 'default', length: 8 }), 'ALREADY_EXISTS'));

  it('refills itself from the low mark to the high one', async () => {
    const pool = 'marked';
    await kgs.CreatePool({ name: pool, alphabet: 'digits', length: 9, low_mark: 10_000, high_mark: 50_000 });
    await eventually(async () => expect((await status(pool)).unused).toBe(50_000));
    await lease(pool, 45_000);
    await eventually(async () =>
      expect(await status(pool)).toMatchObject({ unused: 50_000, leased: 45_000 }),
    );
    await kgs.UpdatePool({ pool, low_mark: 60_000, high_mark: 70_000 });
    await eventually(async () => expect((await status(pool)).unused).toBe(70_000));
    expect((await status(pool)).seconds_until_exhausted).toBeGreaterThan(0);
  });

  it('refills on request with progress, stops when cancelled, and refuses too much up front', async () => {
    const pool = 'manual';
    await kgs.CreatePool({ name: pool, alphabet: 'digits', length: 9, high_mark: 0 });
    const progress = await kgs.RefillPool({ pool, count: 100_000 });
    expect(progress.length).toBeGreaterThan(1);
    expect(progress.at(-1)).toEqual({ generated: 100_000, unused: 100_000 });
    await refused(kgs.RefillPool({ pool, count: 1e9 }), 'RESOURCE_EXHAUSTED', /999900000 keys left/);
    await refused(kgs.RefillPool({ count: 3e9 }), 'INVALID_ARGUMENT', /2000000000/);

    const call = kgs.streams.RefillPool({ pool, count: 9e8 });
    await new Promise((resolve) => call.once('data', () => call.cancel()).once('error', resolve));
    await eventually(async () =>
      expect(
        await keywell.metric('keywell_kgs_rpc_duration_seconds_count{method="RefillPool",outcome="ok"}'),
      ).toBe(8),
    );
    expect((await status(pool)).unused).toBeLessThan(5e7);
  });

  it('skips ahead, and tells what has become of any key', async () => {
    const pool = 'known';
    const inspect = (key) => kgs.InspectKey({ pool, key });
    const [skipped] = await upcoming(1);
    await kgs.SkipAhead({ pool, count: 2_500 });
    const [claimed, fresh] = await upcoming(2, 5_000);
    await claim([claimed], { pool, scope: 'shop' });
    const [leased] = await lease(pool, 1);

    expect((await status(pool)).skipped).toBe(3_000);
    expect((await inspect(skipped)).state).toBe('KEY_STATE_SKIPPED');
    expect((await inspect(fresh)).state).toBe('KEY_STATE_NEVER_ISSUED');
    expect((await inspect('not of this pool')).state).toBe('KEY_STATE_NEVER_ISSUED');
    expect((await inspect('Login')).state).toBe('KEY_STATE_RESERVED');
    expect(await inspect(leased)).toMatchObject({
      state: 'KEY_STATE_LEASED',
      lease: { client: 'admin', leased_at: expect.stringMatching(/Z$/) },
    });
    expect(await inspect(claimed)).toMatchObject({
      state: 'KEY_STATE_CLAIMED',
      claims: [{ client: 'admin', holder: 'one', scope: 'shop' }],
    });
    await refused(kgs.SkipAhead({ pool }), 'INVALID_ARGUMENT', /count/);
  });

  it('reserves words for claims at once and for leases within a second, until they are removed', async () => {
    const [key, neighbour] = await upcoming(2);
    const words = ['Acme', key.toUpperCase()];
    expect(await kgs.AddReservedWords({ words })).toEqual({ added: 2 });
    const inForce = Date.now() + 1_000;
    expect(await claim(['ACME'])).toEqual(['RESERVED']);
    expect((await kgs.ListReservedWords()).words).toContain('acme');
    await eventually(() => Date.now() >= inForce);
    const keys = await lease('known', 3_000);
    expect([keys.includes(key), keys.includes(neighbour)]).toEqual([false, true]);

    expect(await kgs.RemoveReservedWords({ words })).toEqual({ removed: 2 });
    expect(await claim(['ACME'])).toEqual(['GRANTED']);
    await refused(kgs.RemoveReservedWords({ words: ['api'] }), 'INVALID_ARGUMENT', /built in/);
  });

  it('can be run through the REST API', async () => {
    const { admin } = keywell;
    const path = '/api/admin/pools/rest';
    expect(
      (await admin.post('/api/admin/pools', { name: 'rest', alphabet: 'digits', length: 8, high_mark: 0 }))
        .status,
    ).toBe(201);
    expect((await admin.post('/api/admin/pools', { name: 'rest', length: 8 })).body).toMatchObject({
      status: 409,
      code: 'pool_exists',
    });
    expect((await admin.post(`${path}/refill`, { count: 50_000 })).body).toMatch(
      /\n\{"generated":50000,"unused":50000\}\n$/,
    );
    expect((await admin.post(`${path}/refill`, { count: 1e9 })).body).toMatchObject({
      status: 409,
      code: 'pool_exhausted',
    });
    expect((await admin.patch(path, { restore_skip: 5_000 })).body.restore_skip).toBe(5_000);
    expect((await admin.post(`${path}/skip`, { count: 1_000 })).body).toMatchObject({
      skipped: 1_000,
      unused: 49_000,
    });
    expect((await admin.get(`${path}/keys/api`)).body.state).toBe('KEY_STATE_RESERVED');
    expect((await admin.get('/api/admin/pools')).body.pools).toContainEqual((await admin.get(path)).body);
    expect((await admin.get('/api/admin/pools/nope')).status).toBe(404);
  });

  it('keeps secrets and tokens out of replies, metrics and the log', async () => {
    const shown =
      JSON.stringify([await kgs.ListPools(), (await keywell.admin.get('/api/admin/pools')).body]) +
      keywell.log;
    const forms = [
      secrets.secret.toString('hex'),
      secrets.secret.toString('base64'),
      secrets.secret.join(','),
    ];
    for (const secret of [...forms, keywell.adminToken, keywell.token('kgs-token')])
      expect(shown).not.toContain(secret);
    expect(await keywell.metric('keywell_kgs_leased_keys_total{pool="empty",client="admin"}')).toBe(25_000);
    expect(await keywell.metric('keywell_kgs_pool_keys{pool="small",state="remaining"}')).toBe(0);
  });
});

describe('clients', () => {
  it('asks for a token, and keeps the admin service to the admin', async () => {
    await refused(lease('', 1, connect(keywell.address)), 'UNAUTHENTICATED');
    await refused(lease('', 1, connect(keywell.address, 'wrong')), 'UNAUTHENTICATED');
    for (const other of [
      connect(keywell.address, keywell.token('kgs-token')),
      await client({ name: 'plain' }),
    ]) {
      expect(await lease('', 1, other)).toHaveLength(1);
      for (const method of Object.keys(kgs.streams).slice(2))
        await refused(other[method]({}), 'PERMISSION_DENIED');
    }
  });

  it('limits a client to its pools, and lets it claim only with permission', async () => {
    const shop = await client({ name: 'shop', pools: ['known'] });
    const [key] = await lease('known', 1, shop);
    expect((await kgs.InspectKey({ pool: 'known', key })).lease.client).toBe('shop');
    await refused(lease('', 1, shop), 'PERMISSION_DENIED', /pool "default"/);
    await refused(claim(['mine'], { pool: 'known' }, shop), 'PERMISSION_DENIED', /claim/);
    await kgs.UpdateClient({ name: 'shop', may_claim: true });
    expect(await claim(['mine'], { pool: 'known' }, shop)).toEqual(['GRANTED']);
    await refused(claim(['mine'], {}, shop), 'PERMISSION_DENIED', /pool "default"/);
  });

  it('keeps holders with their client through a new token, and ends the old one', async () => {
    const before = await client({ name: 'rotating', may_claim: true });
    await claim(['kept'], {}, before);
    expect(await claim(['kept'])).toEqual(['TAKEN']);
    const after = connect(keywell.address, (await kgs.RotateClientToken({ name: 'rotating' })).token);
    expect(await claim(['kept'], {}, after)).toEqual(['GRANTED']);
    await refused(lease('', 1, before), 'UNAUTHENTICATED');

    await kgs.RevokeClient({ name: 'rotating' });
    await refused(lease('', 1, after), 'UNAUTHENTICATED');
    for (const name of ['rotating', 'api']) await refused(kgs.CreateClient({ name }), 'ALREADY_EXISTS');
  });

  it('holds a client to its rate, exactly, under concurrency', async () => {
    const limited = await client({ name: 'limited', keys_per_minute: 1_000 });
    const outcomes = await times(15, () =>
      lease('', 100, limited).then(
        (keys) => keys.length,
        (error) => error.status,
      ),
    );
    expect(tally(outcomes)).toEqual({ 100: 10, RESOURCE_EXHAUSTED: 5 });
  });
});
