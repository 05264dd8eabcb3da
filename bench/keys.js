import { KeyClient } from 'keywell/client';
import { startPart } from '../test/support/cluster.js';
import { connect } from '../test/support/grpc.js';
import { Keywell } from '../test/support/keywell.js';
import { Postgres } from '../test/support/postgres.js';
import { callLoad, startCeiling } from './support/load.js';
import { check, compare, number, percentile, report, timed } from './support/measure.js';

const SECONDS = 2;

export function leases(kgs, count, { pool = '', callers = 64, seconds = SECONDS } = {}) {
  return callLoad(callers, seconds, async () => {
    const { keys } = await kgs.LeaseKeys({ pool, count });
    check(keys.length === count, 'a lease was short');
    return count;
  });
}

async function refill(kgs, count) {
  return { rate: (count * 1_000) / (await timed(() => kgs.RefillPool({ count }))) };
}

export default async function keys() {
  const bare = connect(`127.0.0.1:${await startCeiling('grpc')}`, 'any');
  await leases(bare, 1_000, { seconds: 1 });
  const server = await startPart('kgs', await Postgres.create());
  await common('PostgreSQL', server.kgs, bare, 3);
  const { kgs } = server;
  for (const warmed of [bare, kgs]) await leases(warmed, 1, { seconds: 1 });
  await compare(
    'PostgreSQL: LeaseKeys of one key',
    () => leases(bare, 1),
    () => leases(kgs, 1),
  );

  const large = kgs.streams
    .RefillPool({ count: 1e9 })
    .on('error', () => undefined)
    .resume();
  const { latencies } = await leases(kgs, 1_000, { callers: 8, seconds: 4 });
  large.cancel();
  report('PostgreSQL: lease p99 during a refill, 8 callers', `${number(percentile(latencies, 0.99))} ms`);

  const client = new KeyClient({ address: server.address, token: server.adminToken });
  const taking = await callLoad(1, 4, async () => {
    for (let i = 0; i < 1_000; i++) check((await client.take()).length === 7, 'not a key');
    return 1_000;
  });
  report('PostgreSQL: KeyClient.take()', `${number(taking.rate)}/s`);

  let claimed = 0;
  const claim = async () => {
    // Seven characters of the pool's alphabet, in no order: the most work that a claim can be.
    const wanted = Array.from(
      { length: 1_000 },
      () => `Q${((claimed++ * 1_000_003) % 16 ** 6).toString(16).padStart(6, '0')}`,
    );
    const results = await client.claim(wanted, { holder: 'bench' });
    check(results.filter(({ outcome }) => outcome === 'granted').length > 990, 'claims were refused');
    return 1_000;
  };
  while (claimed < 1_005_000) await Promise.all([claim(), claim()]);
  report('PostgreSQL: ClaimKeys of 1,000, past a million', `${number((await callLoad(2, 4, claim)).rate)}/s`);
  client.close();

  await common('embedded', (await Keywell.start('kgs --embedded')).kgs, bare, 1);
}

async function common(database, kgs, bare, rounds) {
  const ceiling = () => leases(bare, 1_000);
  await kgs.UpdatePool({ low_mark: 0 });
  await refill(kgs, 2e6);
  await compare(`${database}: refill`, ceiling, () => refill(kgs, 12e6), rounds);
  await compare(`${database}: LeaseKeys of 1,000`, ceiling, () => leases(kgs, 1_000), rounds);
  check((await kgs.GetPool()).pool.unused > 0, 'the pool ran empty, so that was not a filled pool');
}
