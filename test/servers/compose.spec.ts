import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOKENS } from '../support/cluster.js';
import { composeConfig, LocalCompose } from '../support/compose.js';
import { send } from '../support/http.js';
import { must } from '../support/keywell.js';
import { cleanUp, eventually, ROOT, run } from '../support/processes.js';
import { PERSON } from '../support/visitors.js';

const PRODUCTION = 'deploy/docker-compose.yml';
const SECRETS = {
  ...TOKENS,
  POSTGRES_PASSWORD: 'for-postgres',
  REDIS_PASSWORD: 'for-redis',
  GRAFANA_PASSWORD: 'for-grafana',
};
const VARIABLES = { ...SECRETS, BASE_URL: 'https://short.example' };

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

const published = ({ services }) =>
  Object.entries(services).flatMap(([name, { ports = [] }]) =>
    ports.map(({ host_ip, target }) => `${name} ${host_ip} ${target}`),
  );

describe('the small Compose file', () => {
  afterAll(cleanUp);

  it('shortens and redirects with nothing set, and only on loopback', async () => {
    const config = await composeConfig('docker-compose.yml');
    expect(published(config)).toEqual(['api 127.0.0.1 3000', 'kgs 127.0.0.1 50051']);
    const local = await LocalCompose.up(config);
    const { api } = local.running;
    const { short_code } = await eventually(() => api.admin.link());
    expect(await api.follow(short_code)).toBe('https://example.com/');
    expect(await local.checkHealth('postgres')).toMatchObject({ code: 0 });
  });
});

describe('the production Compose file', () => {
  let config, local, link;

  const ask = async (path) =>
    must(200, await send(local.running.prometheus.port, 'GET', `/api/v1/${path}`)).data;
  const query = async (expression) => (await ask(`query?query=${encodeURIComponent(expression)}`)).result;

  beforeAll(async () => {
    config = await composeConfig(PRODUCTION, VARIABLES);
    local = await LocalCompose.up(config);
    link = await eventually(() => local.running.nginx.admin.link());
  }, 120_000);

  it.each(Object.keys(SECRETS))('has no default for %s', (secret) =>
    expect(composeConfig(PRODUCTION, { ...VARIABLES, [secret]: '' })).rejects.toThrow(secret),
  );

  it('publishes only nginx and gRPC, on loopback until told otherwise', () => {
    expect(published(config)).toEqual([
      'kgs-1 127.0.0.1 50051',
      'kgs-2 127.0.0.1 50051',
      'nginx 127.0.0.1 8080',
      'nginx 127.0.0.1 8081',
    ]);
  });

  it('shortens, redirects and counts through nginx, Redis and the worker', async () => {
    const { nginx, worker } = local.running;
    expect(link.short_url).toBe(`https://short.example/${link.short_code}`);
    expect(await nginx.follow(link.short_code, PERSON)).toBe('https://example.com/');
    await eventually(async () => (await nginx.admin.get('/api/stats')).body.clicks === 1);
    expect(await worker.metric('keywell_clicks_stored_total')).toBe(1);
    expect(local.running['api-1'].env.TRUSTED_PROXIES).toBe('127.0.0.1');
  });

  it('has Prometheus scrape every process', () =>
    eventually(async () => expect(await query('up == 1')).toHaveLength(5), 40_000));

  it('names only metrics and labels that are exported, in its alerts and its dashboard', async () => {
    const [{ rules }] = (await ask('rules')).groups;
    const { panels } = JSON.parse(read('deploy/grafana/dashboards/keywell.json'));
    const drawn = panels.flatMap(({ targets }) =>
      targets.map(({ expr }) => expr.replaceAll('$__rate_interval', '1m')),
    );
    for (const expression of [...rules.map((rule) => rule.query), ...drawn]) {
      await query(expression);
      const names = expression.match(/\b(up|(keywell|nodejs|process)_\w+)\b/g);
      // A failure's label value has no series until it happens, so only exact matches are looked up.
      const selectors =
        expression.match(/\w+\{[^}]*\}/g)?.map((each) => each.replace(/=~"[^"]*"/g, '!=""')) ?? [];
      const groups = [...expression.matchAll(/by \((.+?)\)/g)].flatMap(([, labels]) => labels.split(', '));
      for (const selector of [
        ...names,
        ...selectors,
        ...groups.map((label) => `${names[0]}{${label}!=""}`),
      ]) {
        await eventually(
          async () => expect([selector, await query(selector)]).not.toEqual([selector, []]),
          25_000,
        );
      }
    }
  });

  it('has a passing test, and something to do, for every alert', async () => {
    const cwd = join(ROOT, 'deploy/prometheus');
    expect(
      await run('promtool', ['check', 'config', '--lint-fatal', 'prometheus.yml'], { cwd }),
    ).toMatchObject({ code: 0 });
    expect(await run('promtool', ['test', 'rules', 'alerts.test.yml'], { cwd })).toMatchObject({
      code: 0,
      stderr: '',
    });
    for (const { name, annotations } of (await ask('rules')).groups[0].rules) {
      expect(read('deploy/prometheus/alerts.test.yml')).toContain(`alertname="${name}"`);
      expect(Object.keys(annotations)).toEqual(['action', 'summary']);
    }
  });

  it('has health checks that pass while a service runs, and fail once it has stopped', async () => {
    for (const [name, daemon] of Object.entries(local.running).reverse()) {
      expect([name, await local.checkHealth(name)]).toMatchObject([name, { code: 0 }]);
      await daemon.stop();
      expect([name, (await local.checkHealth(name)).code]).not.toEqual([name, 0]);
    }
  });
});
