// The same load at Keywell and at another shortener that runs on loopback.
//
//   PEER_URL          http://127.0.0.1:PORT
//   PEER_CREATE_PATH  where a POST makes a link
//   PEER_HEADERS      that request's headers, as a JSON object with lower-case names
//   PEER_BODY         its body, where {url} stands for the destination
//   PEER_CODE_FIELD   the field of the JSON reply that has the code, with dots for a nested one
//   PEER_LINKS        how many links the redirects are spread over
//   PEER_SECONDS, PEER_ROUNDS  the length and number of the measurements
//   PEER_WAIT_SECONDS the longest wait for the machine to fall idle before each
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { send } from '../test/support/http.js';
import { times } from '../test/support/keywell.js';
import { PERSON } from '../test/support/visitors.js';
import { httpLoad, request, SERIAL, startCeiling, zipf } from './support/load.js';
import { check, compare, percent, report } from './support/measure.js';
import { onPostgres, urlOf } from './support/product.js';

const count = z.coerce.number().int().min(1);
const environment = z.object({
  PEER_URL: z
    .string()
    .regex(/^http:\/\/(127\.0\.0\.1|localhost):\d+\/?$/, 'must be on loopback: http://127.0.0.1:PORT'),
  PEER_CREATE_PATH: z.string().startsWith('/'),
  PEER_HEADERS: z.string().default('{}'),
  PEER_BODY: z.string().includes('{url}'),
  PEER_CODE_FIELD: z.string(),
  PEER_LINKS: count.default(10_000),
  PEER_SECONDS: count.default(4),
  PEER_ROUNDS: count.default(3),
  PEER_WAIT_SECONDS: count.default(120),
});

export default async function peer() {
  const { data: env, error } = environment.safeParse(process.env);
  if (error) throw new Error(z.prettifyError(error));
  const other = new Shortener({
    port: new URL(env.PEER_URL).port || 80,
    path: env.PEER_CREATE_PATH,
    headers: JSON.parse(env.PEER_HEADERS),
    body: env.PEER_BODY,
    codeField: env.PEER_CODE_FIELD,
  });
  await other.visit(await other.create(destination(0, 'trial')));

  const [api, bare] = [await onPostgres(), await startCeiling('http')];
  const { api_key } = await api.account();
  const keywell = new Shortener({
    port: api.env.PORT,
    path: '/api/shorten',
    headers: { authorization: `Bearer ${api_key}` },
    body: '{"long_url":"{url}"}',
    codeField: 'short_code',
  });
  await measure('Keywell', keywell, bare, env);
  await measure('peer', other, bare, env);
}

class Shortener {
  constructor(description) {
    Object.assign(this, description);
    this.host = `127.0.0.1:${this.port}`;
  }

  createRequest(url) {
    return request('POST', this.path, { host: this.host, ...this.headers }, this.body.replace('{url}', url));
  }

  visitRequest({ code }) {
    return request('GET', `/${code}`, { host: this.host, ...PERSON });
  }

  async create(url) {
    const { status, body } = await send(this.port, 'POST', this.path, {
      headers: this.headers,
      body: this.body.replace('{url}', url),
    });
    const code = this.codeField.split('.').reduce((value, field) => value?.[field], body);
    check(status < 300 && code, `a create got ${status} and no code: ${JSON.stringify(body).slice(0, 200)}`);
    return { code, url };
  }

  async visit({ code, url }) {
    const { status, headers } = await send(this.port, 'GET', `/${code}`, { headers: PERSON });
    check(headers.location === url, `/${code} got ${status} to ${headers.location}, and not to ${url}`);
  }
}

/** It needs no escaping in JSON or a form. The suffix keeps a shortener from reusing an earlier link. */
function destination(i, suffix) {
  return urlOf(i).replace(/\?.*/, `/${i}-${suffix}`);
}

async function measure(name, shortener, bare, { PEER_LINKS, PEER_SECONDS, PEER_ROUNDS, PEER_WAIT_SECONDS }) {
  const run = Date.now();
  const links = [];
  let next = 0;
  await times(32, async () => {
    for (let i; (i = next++) < PEER_LINKS;) {
      links[i] = await shortener.create(destination(i, run));
      await shortener.visit(links[i]);
    }
  });

  const pick = zipf(PEER_LINKS);
  const visits = httpLoad(Array.from({ length: 200_000 }, () => shortener.visitRequest(links[pick()])));
  const creates = httpLoad(
    Array.from({ length: 50_000 }, (_, i) => shortener.createRequest(destination(i, `${run}-${SERIAL}`))),
  );
  const kinds = [
    ['redirects', visits, () => shortener.visit(links[pick()])],
    ['creates', creates, async () => shortener.visit(await shortener.create(destination(next++, run)))],
  ];
  const ceiling = () => quiet(PEER_WAIT_SECONDS).then(() => visits(bare, PEER_SECONDS));
  for (const [kind, load, sample] of kinds) {
    await load(shortener.port, 1);
    const subject = () => sampling(load(shortener.port, PEER_SECONDS), sample);
    await compare(`${name}: ${kind}`, ceiling, subject, PEER_ROUNDS);
  }
}

/** wrk sees only statuses, and some shorteners redirect to their error page. So replies are also read meanwhile. */
async function sampling(load, sample) {
  const running = Symbol();
  while ((await Promise.race([load, sleep(100, running)])) === running) await sample();
  return load;
}

/** Waits for work that either shortener has put off, such as counting clicks, which would lower the next figure. */
async function quiet(seconds) {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  let idle;
  for (let waited = 0; waited < seconds; waited++) {
    const before = idleMs();
    await sleep(1_000);
    if ((idle = (idleMs() - before) / 1_000) > 0.8) return;
  }
  report('The machine stayed busy, which lowers the next figures', `${percent(idle)} idle`);
}
