// npm run bench [-- SUITE...]. docs/performance.md describes the suites.
import { cleanUp } from '../test/support/processes.js';

const SUITES = 'start links keys clicks statistics transfer everything large billion peer soak'.split(' ');
const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES.slice(0, 4);
const unknown = chosen.find((name) => !SUITES.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from ${SUITES.join(', ')}`);

process.once('SIGINT', () => cleanUp().then(() => process.exit(130)));
for (const name of chosen) {
  console.log(`\n## ${name}`);
  await (await import(`./${name}.js`)).default().finally(cleanUp);
}
