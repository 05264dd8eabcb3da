import { KeyClient } from 'keywell/client';
import { startProduct, times } from '../support/keywell.js';
import { atCleanUp, eventually, output, ROOT } from '../support/processes.js';

let keywell;
beforeAll(async () => {
  keywell = await startProduct();
});

function open(options = {}) {
  const client = new KeyClient({ address: keywell.address, token: keywell.adminToken, ...options });
  atCleanUp(() => client.close());
  return client;
}

it('gives concurrent callers distinct keys, one or many at a time', async () => {
  const client = open();
  const taken = await times(300, (i) => (i % 100 === 0 ? client.takeMany(120_000) : client.take()));
  expect(new Set(taken.flat()).size).toBe(360_297);
  await expect(client.takeMany(0)).rejects.toMatchObject({ code: 'invalid_request' });
});

it('wastes few keys on a program that needs one, and fetches more for one that needs many', async () => {
  const client = open();
  await client.take();
  expect(client.buffered).toBe(100);
  for (let i = 0; i < 50_000; i++) await client.take();
  await eventually(() => client.buffered > 10_000);
});

it('claims keys', async () => {
  const results = await open().claim(['spring', 'login'], { holder: 'shop' });
  expect(results).toEqual([
    { key: 'spring', outcome: 'granted' },
    { key: 'login', outcome: 'reserved' },
  ]);
});

it("takes a pool's very last key", async () => {
  await keywell.kgs.CreatePool({ name: 'tiny', alphabet: 'digits', length: 6, high_mark: 0 });
  await keywell.kgs.SkipAhead({ pool: 'tiny', count: 997_000 });
  const client = open({ pool: 'tiny' });
  await expect(client.takeMany(3_001)).rejects.toMatchObject({ code: 'pool_exhausted' });
  const keys = new Set();
  for (let i = 0; i < 3_000; i++) keys.add(await client.take());
  expect(keys.size).toBe(3_000);
  await expect(client.take()).rejects.toMatchObject({ code: 'pool_exhausted' });
});

it('uses all of a small rate, and then says how long to wait', async () => {
  const { token } = await keywell.kgs.CreateClient({ name: 'slow', keys_per_minute: 30 });
  const client = open({ token });
  for (let i = 0; i < 30; i++) await client.take();
  await expect(client.take()).rejects.toMatchObject({
    code: 'rate_limited',
    retryAfterSeconds: expect.any(Number),
  });
});

it('passes a refusal on with its reason, and refuses work once closed', async () => {
  await expect(open({ token: 'wrong' }).take()).rejects.toMatchObject({
    kind: 'unauthenticated',
    code: 'token_invalid',
  });
  const client = open();
  const waiting = client.take();
  client.close();
  for (const call of [waiting, client.take(), client.claim(['a'], { holder: 'h' })]) {
    await expect(call).rejects.toMatchObject({ code: 'client_closed' });
  }
});

it('gives up on a KGS that is frozen', async () => {
  const client = open({ deadlineMs: 200 });
  keywell.freeze();
  await expect(client.take().finally(() => keywell.thaw())).rejects.toMatchObject({
    code: 'kgs_unavailable',
  });
  expect(await eventually(() => client.take())).toHaveLength(7);
});

it('serves its buffer while the KGS is away, and resumes by itself', async () => {
  const client = open();
  await client.take();
  await keywell.stop();
  expect(await client.takeMany(100)).toHaveLength(100);
  await expect(client.take()).rejects.toMatchObject({ code: 'kgs_unavailable' });
  await keywell.start();
  await eventually(() => client.buffered > 0, 5_000);
});

it('loads neither Nest nor TypeORM, and lets its program end', async () => {
  const hook = `export function resolve(name, context, next) {
    if (/nestjs|typeorm/.test(name)) throw new Error(name);
    return next(name, context);
  }`;
  const program = `
    (await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const { KeyClient } = await import('keywell/client');
    const client = new KeyClient({ address: '${keywell.address}', token: '${keywell.adminToken}' });
    console.log(await client.take());
    client.close();`;
  expect(await output(process.execPath, ['--input-type=module', '-e', program], { cwd: ROOT })).toMatch(
    /^\w{7}\n$/,
  );
});
