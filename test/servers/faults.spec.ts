import { brokenPromises, succeeded } from '../support/history.js';
import { tally } from '../support/keywell.js';
import { MixedLoad } from '../support/mixed-load.js';
import { cleanUp, eventually } from '../support/processes.js';
import { Redis } from '../support/redis.js';
import { Topology } from '../support/topology.js';

const RECOVERY_MS = 10_000;
const TIME_LIMIT_MS = 180_000;
/** Longer than the time-outs of nginx, gRPC and Redis. */
const OUTAGE_MS = 5_000;

const FAULTS = [
  ['killed', (part) => part.kill(), (part) => eventually(() => part.start())],
  ['frozen', (part) => part.freeze(), (part) => part.thaw()],
];

let topology, load, lapses;

async function setUp(redisNodes) {
  topology = await Topology.start(redisNodes);
  await topology.works();
  load = await MixedLoad.prepare(topology);
  lapses = [];
}

const since = (time, kind) =>
  load.history.filter((call) => call.start > time && (!kind || call.kind === kind));

/** Resolves once the load has run for this long. */
function loadFor(ms) {
  const until = performance.now() + ms;
  return eventually(() => load.history.at(-1).start > until, ms + 15_000);
}

async function writesGoOn() {
  const now = performance.now();
  await eventually(() => ['create', 'edit', 'lease'].every((kind) => since(now, kind).some(succeeded)));
}

/**
 * Runs `disturb` under load, and holds the history to the promises. `losesChanges` is for a fault that cuts an
 * instance off from the primary, which may then serve an old destination until it has recovered.
 */
async function withstand(disturb, { losesChanges = false, cachedShare = 0.9999 } = {}) {
  await load.start();
  const began = performance.now();
  let returned, working, slowest;
  try {
    await loadFor(300);
    await disturb();
    returned = performance.now();
    slowest = await topology.works();
    working = performance.now();
    await eventually(async () => {
      const now = performance.now();
      await loadFor(1_000);
      await load.answered();
      return !since(now).some((call) => call.end && !succeeded(call));
    }, 30_000);
  } finally {
    await load.stop();
  }
  const failures = since(began).filter((call) => !succeeded(call));
  const recovered = Math.max(working, ...failures.map(({ end }) => end));
  if (losesChanges) lapses.push([began, recovered]);
  await load.readBack(began);

  const cached = since(began, 'cached');
  const lost = cached.filter((call) => !succeeded(call));
  process.stderr.write(
    `${expect.getState().currentTestName}: ${cached.length - lost.length} of ${cached.length} cached redirects, ` +
      `recovered in ${Math.round(recovered - returned)} ms (${recovered > working ? 'the load' : slowest} last), ` +
      `failed ${JSON.stringify(tally(failures.map(({ kind, why, status }) => `${kind} ${status === 503 ? (why ?? status) : status}`)))}\n`,
  );
  const mayBeStale = ({ start, end }) => lapses.some(([from, to]) => end > from && start < to);
  expect(
    brokenPromises(load.history, mayBeStale)
      .filter(({ start }) => start > began)
      .slice(0, 5),
  ).toEqual([]);
  expect(1 - lost.length / cached.length).toBeGreaterThanOrEqual(cachedShare);
  expect(recovered - returned).toBeLessThan(RECOVERY_MS);
}

function withstandsLosing(name, choose, options) {
  it.each(FAULTS)(
    `keeps its promises, and keeps writing, while ${name} is %s`,
    async (_fault, cause, undo) => {
      const part = await choose();
      await withstand(async () => {
        await cause(part);
        await Promise.all([loadFor(OUTAGE_MS), writesGoOn()]).finally(() => undo(part));
      }, options);
    },
    TIME_LIMIT_MS,
  );
}

describe('with one Redis', () => {
  beforeAll(async () => setUp([await Redis.create(['--appendonly', 'yes'])]), TIME_LIMIT_MS);
  afterAll(cleanUp);

  withstandsLosing('an API', () => topology.apis[0], { losesChanges: true });
  withstandsLosing('a KGS', () => topology.kgs[0]);
  withstandsLosing('the worker', () => topology.worker);
  withstandsLosing('Redis', () => topology.redisNodes[0]);
  withstandsLosing('a replica', () => topology.database.replicas[0]);

  it(
    'fails no cached redirect while everything restarts, one by one',
    () => {
      const { apis, kgs, worker, redisNodes, database, nginx } = topology;
      const restartAll = async () => {
        for (const part of [...apis, ...kgs, worker, ...redisNodes, ...database.replicas, database.primary]) {
          expect(await part.stop()).toBe(0);
          await part.start();
          await database.inSync();
          await writesGoOn();
        }
        await nginx.reload();
      };
      return withstand(restartAll, { losesChanges: true, cachedShare: 1 });
    },
    TIME_LIMIT_MS,
  );

  it.each(FAULTS)(
    'keeps its promises while the primary is %s, and a synchronous replica is promoted',
    async (_fault, cause) => {
      const { database } = topology;
      const { primary } = database;
      const failOver = async () => {
        await cause(primary);
        await loadFor(OUTAGE_MS);
        await database.failOver();
        topology.readReplicas = topology.readReplicas.filter((replica) => replica !== primary);
      };
      await withstand(failOver, { losesChanges: true }).finally(() => primary.kill());
    },
    TIME_LIMIT_MS,
  );
});

describe('with a Redis Cluster', () => {
  beforeAll(async () => setUp(await Redis.cluster(1)), TIME_LIMIT_MS);

  withstandsLosing('the master that has the click queue', () =>
    eventually(async () => {
      const [node] = topology.redisNodes;
      const slot = Number(await node.cli('CLUSTER', 'KEYSLOT', '{keywell:clicks}'));
      const ranges = JSON.parse(await node.cli('--json', 'CLUSTER', 'SLOTS'));
      const [, , [, port]] = ranges.find(([first, last]) => first <= slot && slot <= last);
      const master = topology.redisNodes.find((each) => each.port === port);
      return (await master.cli('INFO', 'replication')).includes('state=online') && master;
    }),
  );
});

it('would notice each broken promise in a history', () => {
  const call = (kind, status, start, fields) => ({
    kind,
    status,
    start,
    end: start + 1,
    code: 'a',
    ...fields,
  });
  const history = [
    call('create', 201, 0, { url: 'first', keys: ['a'] }),
    call('edit', 200, 10, { url: 'second' }),
    call('edit', 503, 20, { url: 'perhaps' }),
    call('visit', 302, 500, { url: 'first' }),
    call('visit', 302, 5_000, { url: 'perhaps' }),
    call('visit', 302, 5_000, { url: 'first' }),
    call('visit', 302, 5_000, { url: 'other' }),
    call('visit', 404, 5_000),
    call('visit', 500, 5_000),
    call('stored', 404, 5_000),
    call('lease', 'OK', 5_000, { keys: ['b', 'a'] }),
  ];
  expect(brokenPromises(history).map(({ broken }) => broken)).toEqual([
    'an old destination',
    'a wrong destination',
    'a live link was not found',
    'an unexpected answer',
    'an acknowledged link was lost',
    'a key was issued twice',
  ]);
});
