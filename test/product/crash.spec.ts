import { startProduct, times } from '../support/keywell.js';
import { eventually } from '../support/processes.js';

it('loses no acknowledged link and repeats no key through ten rounds of kill -9', async () => {
  const keywell = await startProduct();
  const links = [];
  const leased = [];

  for (let round = 0; round < 10; round++) {
    let running = true;
    const keepDoing = async (work) => {
      while (running) await work().catch(() => undefined);
    };
    const { admin, kgs } = keywell;
    const goal = { links: links.length + 100 + 17 * round, leases: leased.length + 10 };
    const load = times(16, (worker) =>
      keepDoing(async () => {
        if (worker < 4) leased.push((await kgs.LeaseKeys({ count: [1, 30, 700, 2_500][worker] })).keys);
        else
          links.push(
            await admin.link({ long_url: `https://example.com/${round}/${worker}/${links.length}` }),
          );
      }),
    );
    await eventually(() => links.length >= goal.links && leased.length >= goal.leases).finally(() => {
      running = false;
      return Promise.all([keywell.kill(), keywell.postgres?.kill(), load]);
    });
    await keywell.postgres?.restart();
    await keywell.restart();
  }

  const keys = leased.flat().concat(links.map(({ short_code }) => short_code));
  expect(new Set(keys).size).toBe(keys.length);
  for (let start = 0; start < links.length; start += 100) {
    const some = links.slice(start, start + 100);
    expect(await Promise.all(some.map(({ short_code }) => keywell.follow(short_code)))).toEqual(
      some.map(({ long_url }) => long_url),
    );
  }
  // A lease that was acknowledged and then lost would have been covered up by a skip.
  expect((await keywell.kgs.GetPool()).pool.skipped).toBe(0);
}, 120_000);
