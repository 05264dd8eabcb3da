import { randomInt, randomUUID } from 'node:crypto';
import { must, times } from './keywell.js';

const CACHED_LINKS = 50;
/** Edits and half of the visits go to this many of the newest links, so that they meet. */
const NEWEST = 20;
const PATIENCE_MS = 1_000;

const pick = (list) => list[randomInt(list.length)];
const newUrl = () => `https://example.com/${randomUUID()}`;

/** Skips its turns while `most` recent calls have no answer: a slow machine gets less, and a frozen part stops nothing. */
function politely(act, most) {
  const waiting = new Set();
  return async () => {
    const call = { at: performance.now() };
    if ([...waiting].filter(({ at }) => call.at - at < PATIENCE_MS).length >= most) return;
    waiting.add(call);
    await act();
    waiting.delete(call);
  };
}

/** Redirects, creates, edits and leases, through nginx and gRPC. It records each call in `history`. */
export class MixedLoad {
  history = [];
  #inFlight = new Set();
  #codes = [];
  #timers = [];

  static async prepare(topology) {
    // With a limit, so that every call goes through the shared counters.
    const account = await topology.nginx.account({ requests_per_minute: 1_000_000 });
    const load = Object.assign(new MixedLoad(), { topology, account });
    await times(CACHED_LINKS + NEWEST, () => load.#create());
    // These are never edited, and so stay in the instances' memory.
    load.cached = load.#codes.splice(0, CACHED_LINKS);
    return load;
  }

  async start() {
    const { apis, kgs, nginx } = this.topology;
    for (const api of apis) await Promise.all(this.cached.map((code) => this.#visit('read', api, code)));
    const newest = () => pick(this.#codes.slice(-NEWEST));
    const paces = [
      [25, () => times(5, () => this.#visit('cached', nginx, pick(this.cached))), 8],
      [25, () => this.#visit('visit', nginx, newest())],
      [50, () => this.#visit('visit', nginx, pick(this.#codes))],
      [80, () => this.#create()],
      [300, () => this.#create(randomUUID())],
      [80, () => this.#edit(newest())],
      ...kgs.map((replica) => [500, () => this.#lease(replica)]),
    ];
    this.#timers = paces.map(([everyMs, act, most = 1]) => setInterval(politely(act, most), everyMs));
  }

  /** Resolves when every call that has begun has its answer. */
  answered() {
    return Promise.all(this.#inFlight);
  }

  stop() {
    this.#timers.forEach(clearInterval);
    return this.answered();
  }

  /** Reads every link from the database, where no cache can hide a loss, and those edited since `time` from each API. */
  async readBack(time) {
    const start = performance.now();
    const lines = must(200, await this.account.get('/api/export?format=jsonl'))
      .trim()
      .split('\n');
    const stored = new Map(
      lines.map((line) => JSON.parse(line)).map((link) => [link.short_code, link.long_url]),
    );
    for (const code of [...this.cached, ...this.#codes]) {
      const url = stored.get(code);
      this.history.push({
        kind: 'stored',
        code,
        url,
        status: url ? 302 : 404,
        start,
        end: performance.now(),
      });
    }
    const edited = new Set(
      this.history.filter(({ kind, start }) => kind === 'edit' && start > time).map(({ code }) => code),
    );
    for (const api of this.topology.apis)
      await Promise.all([...edited].map((code) => this.#visit('read', api, code)));
  }

  #visit(kind, door, code) {
    return this.#record({ kind, code }, async () => {
      // Each visitor has a connection of their own.
      const { status, headers } = await door.visit(code, { connection: 'close' });
      return { status, url: headers.location };
    });
  }

  #create(custom_alias) {
    const url = newUrl();
    return this.#record({ kind: 'create', url }, async () => {
      const { status, body } = await this.account.shorten({ url, custom_alias }, { connection: 'close' });
      if (status !== 201) return { status, why: body.code };
      this.#codes.push(body.short_code);
      return { status, code: body.short_code, keys: [body.short_code] };
    });
  }

  #edit(code) {
    const url = newUrl();
    return this.#record({ kind: 'edit', code, url }, async () => {
      const { status, body } = await this.account.patch(
        `/api/links/${code}`,
        { long_url: url },
        { connection: 'close' },
      );
      return { status, why: body.code };
    });
  }

  // A whole block, so that each lease goes to the database, and from the pool that the links' codes come from.
  #lease({ kgs }) {
    return this.#record({ kind: 'lease' }, async () => ({
      status: 'OK',
      keys: (await kgs.LeaseKeys({ count: 1_000 })).keys,
    }));
  }

  async #record(call, send) {
    this.history.push(Object.assign(call, { start: performance.now() }));
    const answer = send()
      .catch((error) => ({ status: error.status ?? error.code, why: error.message }))
      .then((outcome) => Object.assign(call, outcome, { end: performance.now() }));
    this.#inFlight.add(answer);
    await answer;
    this.#inFlight.delete(answer);
  }
}
