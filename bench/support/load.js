import { randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, freePort, output, scratchDir } from '../../test/support/processes.js';
import { AGENTS } from '../../test/support/visitors.js';
import { check } from './measure.js';

/** In a request, stands for a number that is new each time. */
export const SERIAL = '@'.repeat(12);
let serial = 0;

export async function startCeiling(kind) {
  const port = await freePort();
  await new Daemon(process.execPath, [join(import.meta.dirname, 'ceilings.js'), kind, port]).launch(/ready/);
  return port;
}

export function request(method, path, headers = {}, body = '') {
  const all = {
    host: 'localhost',
    ...(body && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) }),
    ...headers,
  };
  return `${method} ${path} HTTP/1.1\r\n${Object.entries(all)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('')}\r\n${body}`;
}

/** Returns what sends these requests to a port on loopback with wrk. Any reply but a 2xx or 3xx fails it, or the reverse. */
export function httpLoad(requests, { areRefused = false } = {}) {
  const file = join(scratchDir(), 'requests');
  writeFileSync(file, requests.join('\0'));
  return async (port, seconds) => {
    const first = requests[0].includes(SERIAL) ? (serial += 10_000_000) : 0;
    const script = join(import.meta.dirname, 'requests.lua');
    const args = [
      '-t1',
      '-c64',
      `-d${seconds}s`,
      '-s',
      script,
      `http://127.0.0.1:${port}`,
      '--',
      file,
      first,
    ];
    const result = JSON.parse((await output('wrk', args, { timeout: 0 })).trim().split('\n').at(-1));
    check(result.errors === (areRefused ? result.requests : 0), `${result.errors} requests failed`);
    return { ...result, rate: result.requests / result.seconds };
  };
}

/** Keeps `callers` calls in flight. `call` gives how many things it got. */
export async function callLoad(callers, seconds, call) {
  const start = performance.now();
  const latencies = [];
  let count = 0;
  const caller = async () => {
    for (
      let began;
      (began = performance.now()) < start + seconds * 1_000;
      latencies.push(performance.now() - began)
    ) {
      const got = await call();
      count += got;
    }
  };
  await Promise.all(Array.from({ length: callers }, caller));
  return { rate: (count * 1_000) / (performance.now() - start), latencies };
}

/** Picks among `size` ranks with Zipf's law, exponent 0.9. */
export function zipf(size) {
  let sum = 0;
  const cumulative = Float64Array.from({ length: size }, (_, rank) => (sum += (rank + 1) ** -0.9));
  return () => {
    const target = Math.random() * sum;
    let [low, high] = [0, size - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cumulative[middle] < target) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** Makes a visit's headers: 300 agents, 100 referring sites with Zipf's law, and random addresses. */
export function variedVisitor() {
  const site = zipf(100);
  return () => ({
    'user-agent': AGENTS[randomInt(3)].text.replace(/14\d|18\.1/, String(60 + randomInt(100))),
    referer: `https://www.referrer${site()}.example/posts/${randomInt(1e6)}`,
    'x-forwarded-for': [randomInt(1, 224), randomInt(256), randomInt(256), randomInt(256)].join('.'),
  });
}
