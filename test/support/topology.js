import { randomUUID } from 'node:crypto';
import { expect } from '@jest/globals';
import { startPart } from './cluster.js';
import { must, times } from './keywell.js';
import { Nginx } from './nginx.js';
import { eventually, freePort } from './processes.js';
import { ReplicatedPostgres } from './replicated-postgres.js';
import { PERSON } from './visitors.js';

/** Every part there is: nginx, two APIs, two KGS replicas, a worker, Redis, and a primary with two replicas. */
export class Topology {
  static async start(redisNodes) {
    const database = await ReplicatedPostgres.create();
    const readReplicas = database.replicas;
    const redisUrl = redisNodes.map(({ url }) => url).join();
    const kgs = await times(2, () => startPart('kgs', database));
    const [worker, ...apis] = await times(3, async (i) =>
      startPart(i === 0 ? 'worker' : 'api', database, {
        KGS_ADDRESS: kgs.map(({ address }) => address).join(),
        DATABASE_REPLICA_URLS: readReplicas.map((replica) => replica.url()).join(),
        REDIS_URL: redisUrl,
        CLICK_QUEUE_URL: redisUrl,
        TRUSTED_PROXIES: '127.0.0.1',
        METRICS_PORT: await freePort(),
      }),
    );
    const nginx = await Nginx.before(apis);
    return Object.assign(new Topology(), { database, readReplicas, redisNodes, kgs, worker, apis, nginx });
  }

  /** Sees each part do its work, since the balancers would hide one that doesn't, and says what came last. */
  async works() {
    const patiently = (check) => eventually(check, 30_000, 200);
    const inUse = ['keywell_redis_up', 'keywell_replicas{state="usable"}'];
    const expected = [1, this.readReplicas.length];
    const serves = async (api) => {
      const { short_code: code } = await patiently(() => api.admin.link({ custom_alias: randomUUID() }));
      const shows = (url) =>
        this.apis.map((each) => patiently(async () => expect(await each.follow(code)).toBe(url)));
      await Promise.all(shows('https://example.com/'));
      const long_url = 'https://example.com/edited';
      await patiently(async () => must(200, await api.admin.patch(`/api/links/${code}`, { long_url })));
      await Promise.all(shows(long_url));
    };
    const counts = async (api) => {
      const { short_code: code } = await patiently(() => api.admin.link());
      await patiently(async () => (await api.visit(code, PERSON)).status === 302);
      await patiently(async () =>
        expect((await api.admin.get(`/api/links/${code}/stats`)).body.clicks).toBe(1),
      );
    };
    const usesEveryTier = (api) =>
      patiently(async () =>
        expect(await Promise.all(inUse.map((series) => api.metric(series)))).toEqual(expected),
      );
    const leases = ({ kgs }) => patiently(() => kgs.LeaseKeys({ count: 1_000 }));
    const checks = [
      ...this.apis.flatMap((api) => [serves, counts, usesEveryTier].map((check) => [check, api])),
      ...this.kgs.map((replica) => [leases, replica]),
    ];
    let last;
    await Promise.all(checks.map(([check, part]) => check(part).then(() => (last = check.name))));
    return last;
  }
}
