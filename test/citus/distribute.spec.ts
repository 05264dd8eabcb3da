import { startCitus } from '../support/citus.js';
import { startPart } from '../support/cluster.js';
import { must, times } from '../support/keywell.js';
import { eventually } from '../support/processes.js';
import { generateVisits, makeVisits, recount } from '../support/visitors.js';

let citus, keywell, team;
beforeAll(async () => {
  citus = await startCitus();
  keywell = await startPart('start', citus, { TRUSTED_PROXIES: '127.0.0.1' });
  team = await keywell.account();
});

const distribute = async () => JSON.parse((await keywell.cli('db distribute --json')).stdout).tables;
const codesOf = async (query) =>
  must(200, await team.get(`/api/links?${query}`)).links.map(({ short_code }) => short_code);
const backlogIsEmpty = async () => (await citus.sql('SELECT FROM links.search_backlog')).length === 0;

async function createLinks(name, count) {
  const links = Array.from({ length: count }, (_, i) => ({
    long_url: `https://example.com/${name}/${i}/`,
    tags: [name],
  }));
  const { results } = must(200, await team.post('/api/shorten/batch', { links }));
  return results.map(({ link }) => link.short_code);
}

it('shards a database that is in use, keeps every link and click, and can be run again', async () => {
  const codes = await createLinks('old', 500);
  const visits = generateVisits(codes.slice(0, 20), 300, 1);
  await makeVisits(keywell, visits);
  const hasEveryClick = async () =>
    expect((await team.get('/api/stats')).body).toMatchObject(recount(visits));
  await eventually(hasEveryClick);

  let isRunning = true;
  const created = [];
  const load = times(4, async () => {
    while (isRunning) created.push(await team.link({ tags: ['meanwhile'] }));
  });
  const sharded = await distribute().finally(() => (isRunning = false));
  await load;
  expect(sharded).toHaveLength(8);
  expect(await distribute()).toEqual([]);

  await keywell.restart();
  await hasEveryClick();
  expect((await codesOf('tag=old&limit=1000')).sort()).toEqual(codes.toSorted());
  expect(await codesOf('search=old/7/')).toEqual([codes[7]]);
  expect(await citus.sql('SELECT count(*)::integer FROM links.links')).toEqual([
    { count: 500 + created.length },
  ]);
  expect(await keywell.follow(created.at(-1).short_code)).toBe('https://example.com/');

  const placed = `SELECT DISTINCT nodeport FROM citus_shards WHERE shard_size > 0 ORDER BY 1`;
  expect(await citus.sql(placed)).toEqual(citus.workers.map(({ port }) => ({ nodeport: port })));
  expect(await citus.sql(`SELECT pg_relation_size('links.links')::integer AS size`)).toEqual([{ size: 0 }]);
});

it('finds an old link among thousands, before and after it is indexed', async () => {
  const codes = await createLinks('rare', 10);
  for (let i = 0; i < 6; i++) await createLinks('common', 1_000);
  must(200, await team.patch(`/api/links/${codes[3]}`, { title: 'Needle' }));
  expect(await codesOf('search=needle')).toEqual([codes[3]]);
  await eventually(backlogIsEmpty, 40_000);
  expect(await codesOf('search=needle')).toEqual([codes[3]]);
});

it('indexes an edit for search even if its shard shows it late', async () => {
  const { short_code } = await team.link();
  await citus.sql(
    `INSERT INTO links.search_backlog (codes, domain_ids, versions, lines) VALUES (ARRAY[$1], '{0}', '{2}', 'late')`,
    [short_code],
  );
  await eventually(() => keywell.log.includes('not in their shards yet'));
  await citus.sql(`UPDATE links.links SET version = 2, title = 'Late' WHERE code = $1`, [short_code]);
  await eventually(backlogIsEmpty);
  expect(await citus.sql(`SELECT code FROM links.search_index WHERE line LIKE '% late'`)).toEqual([
    { code: short_code },
  ]);
});
