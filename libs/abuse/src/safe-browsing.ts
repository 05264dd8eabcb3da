import { Settings } from '@keywell/config';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { readSearchReply, type SearchReply } from './search-reply.js';

/** The most that urls.search takes. */
const MAX_URLS = 50;
/** They travel in a query string, which servers limit. */
const MAX_QUERY_LENGTH = 8_000;
const TIMEOUT_MS = 10_000;
const MAX_PAUSE_MS = 30 * 60_000;

/** Asks Google Safe Browsing v5 (urls.search) which URLs are known threats. */
@Injectable()
export class SafeBrowsing {
  /** The API requires clients to remember its answers for as long as it says. */
  private readonly verdicts = new LRUCache<string, boolean>({
    maxSize: 8_000_000,
    sizeCalculation: (_verdict, url) => url.length + 100,
  });
  private failures = 0;
  private pausedUntil = 0;

  constructor(@Inject(Settings) private readonly settings: Settings) {}

  get isOn(): boolean {
    return this.settings.SAFE_BROWSING_KEY !== undefined;
  }

  /** After an outage or a quota error it is left alone, for twice as long each time. */
  throwIfPaused(): void {
    if (Date.now() < this.pausedUntil) throw new Error('Safe Browsing failed a moment ago');
  }

  async threatsAmong(urls: string[], signal: AbortSignal): Promise<Set<string>> {
    const verdicts = [...new Set(urls)].map((url) => ({ url, isThreat: this.verdicts.get(url) }));
    const known = verdicts.filter(({ isThreat }) => isThreat).map(({ url }) => url);
    const unknown = verdicts.filter(({ isThreat }) => isThreat === undefined).map(({ url }) => url);
    return new Set([...known, ...(await this.search(unknown, signal))]);
  }

  // A threat may be reported by a host suffix or path prefix of the URL that was sent. Halving the batch
  // tells whose it is, with no need to reproduce Google's canonical form.
  private async search(urls: string[], signal: AbortSignal): Promise<string[]> {
    if (urls.length === 0) return [];
    // A fragment is never part of a match, and may hold a secret.
    const query = new URLSearchParams(
      urls.map((url): [string, string] => ['urls', url.split('#', 1)[0]!]),
    ).toString();
    if (urls.length === 1 || (urls.length <= MAX_URLS && query.length <= MAX_QUERY_LENGTH)) {
      const answer = await this.request(query, signal);
      const isThreat = answer !== 'rejected' && answer.hasThreats;
      if (urls.length === 1 || (answer !== 'rejected' && !isThreat)) {
        const ttl = answer === 'rejected' ? 0 : Math.floor(answer.cacheSeconds * 1_000);
        if (ttl > 0) for (const url of urls) this.verdicts.set(url, isThreat, { ttl });
        return isThreat ? urls : [];
      }
    }
    const half = Math.ceil(urls.length / 2);
    return [
      ...(await this.search(urls.slice(0, half), signal)),
      ...(await this.search(urls.slice(half), signal)),
    ];
  }

  /** 'rejected' when the service works but can't read one of the URLs, which must not hold up the others. */
  private async request(query: string, signal: AbortSignal): Promise<SearchReply | 'rejected'> {
    const response = await this.send(query, signal);
    if (response) return response;
    // A bad key is a 400 too, and so only a URL that is certainly valid tells the two apart.
    if (await this.send('urls=https%3A%2F%2Fexample.com%2F', signal)) return 'rejected';
    throw this.pause(new Error('Safe Browsing answered 400. Check SAFE_BROWSING_KEY'));
  }

  private async send(query: string, signal: AbortSignal): Promise<SearchReply | undefined> {
    const { SAFE_BROWSING_URL, SAFE_BROWSING_KEY } = this.settings;
    // Not AbortSignal.timeout: inside AbortSignal.any, Node 20 may collect it as garbage before it fires.
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error('Safe Browsing did not answer')), TIMEOUT_MS);
    try {
      const response = await fetch(
        `${SAFE_BROWSING_URL}/v5/urls:search?${query}&key=${encodeURIComponent(SAFE_BROWSING_KEY!)}`,
        {
          signal: AbortSignal.any([signal, deadline.signal]),
          redirect: 'error',
        },
      );
      const body = Buffer.from(await response.arrayBuffer());
      if ([400, 413, 414, 431].includes(response.status)) return undefined;
      if (!response.ok) throw new Error(`Safe Browsing answered ${response.status}`);
      const answer = readSearchReply(response.headers.get('content-type'), body);
      this.failures = 0;
      return answer;
    } catch (error) {
      throw this.pause(error as Error);
    } finally {
      clearTimeout(timer);
    }
  }

  private pause(error: Error): Error {
    this.pausedUntil = Date.now() + Math.min(1_000 * 2 ** this.failures++, MAX_PAUSE_MS);
    return error;
  }
}
