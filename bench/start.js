import { Keywell } from '../test/support/keywell.js';
import { eventually } from '../test/support/processes.js';
import { check, median, number, report, timed, timings } from './support/measure.js';

export default async function start() {
  const keywell = await Keywell.prepare('start');
  let code;
  const redirects = async () => check((await keywell.follow(code)) === 'https://example.com/', 'no redirect');
  const first = await timed(async () => {
    await keywell.start();
    code = (await keywell.admin.link()).short_code;
    await redirects();
  });
  report('Start to first redirect, the first time', `${number(first)} ms`);

  const later = [];
  for (let i = 0; i < 3; i++) {
    await keywell.stop();
    later.push(await timed(() => Promise.all([keywell.start(), eventually(redirects)])));
  }
  report('Start to first redirect, after that', `${number(median(later))} ms`);

  for (const command of ['shorten example.com', 'keys lease 5']) {
    report(
      `keywell ${command}`,
      `${number(median(await timings(5, async () => check((await keywell.cli(command)).code === 0, command))))} ms`,
    );
  }
}
