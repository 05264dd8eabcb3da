import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { must, times } from '../../test/support/keywell.js';
import { eventually } from '../../test/support/processes.js';
import { variedVisitor, zipf } from './load.js';
import { check } from './measure.js';
import { createLinks, urlOf } from './product.js';

const VISITED_LINKS = 5_000;
const CALLS_PER_CALLER = 25;

/** Starts every kind of request at a bounded rate. What it gives stops them, and says how each kind fared. */
export async function startMixedLoad(api) {
  const account = await api.account();
  // A new pool is still being filled, which on a busy machine can keep a large batch from its keys.
  const codes = await eventually(() => createLinks(account, VISITED_LINKS), 120_000);
  const [pick, visitor] = [zipf(VISITED_LINKS), variedVisitor()];
  const disposable = [];
  let serial = VISITED_LINKS;

  const perSecond = {
    redirects: [
      500,
      async (i = pick()) =>
        check((await api.follow(codes[i], visitor())) === urlOf(i), 'a link led elsewhere'),
    ],
    'unknown codes': [50, async () => must(404, await api.visit(randomUUID().slice(0, 7)))],
    creates: [
      50,
      async (i = serial++) =>
        disposable.push(await account.link({ long_url: urlOf(i), tags: [`tag${i % 20}`] })),
    ],
    edits: [
      10,
      async () => must(200, await account.patch(`/api/links/${codes[pick()]}`, { title: randomUUID() })),
    ],
    deletes: [
      5,
      async (link = disposable.pop()) =>
        link && must(204, await account.delete(`/api/links/${link.short_code}`)),
    ],
    lists: [
      3,
      async () =>
        must(200, await account.get(`/api/links?${['', 'tag=tag7', 'search=site42.'][randomInt(3)]}`)),
    ],
    statistics: [
      2,
      async () =>
        must(200, await account.get(randomInt(4) ? `/api/links/${codes[pick()]}/stats` : '/api/stats')),
    ],
    leases: [
      10,
      async () =>
        check(
          (await (api.keyService ?? api).kgs.LeaseKeys({ count: 1_000 })).keys.length === 1_000,
          'a lease was short',
        ),
    ],
  };

  let isRunning = true;
  const outcomes = Object.entries(perSecond).map(async ([action, [rate, call]]) => {
    const outcome = { action, done: 0, failed: 0 };
    const callers = Math.ceil(rate / CALLS_PER_CALLER);
    await times(callers, async () => {
      while (isRunning) {
        const turn = sleep((1_000 * callers) / rate);
        try {
          await call();
          outcome.done++;
        } catch (error) {
          outcome.failed++;
          outcome.error ??= error;
        }
        await turn;
      }
    });
    return outcome;
  });
  return () => {
    isRunning = false;
    return Promise.all(outcomes);
  };
}
