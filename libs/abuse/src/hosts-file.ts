import { isIP } from 'node:net';
import { Refusal } from '@keywell/errors';
import { getPublicSuffix } from 'tldts';
import { parseHost } from './host.js';

const MAX_HOSTS = 500_000;
const MAX_REPORTED_LINES = 100;

/** Hosts files begin by naming the machine itself. */
const OWN_NAMES = /^(localhost(\.localdomain)?|local|broadcasthost|ip6-.*|0\.0\.0\.0)$/i;

export interface HostsFile {
  hosts: string[];
  /** The numbers of the first lines that were not understood. */
  skippedLines: number[];
}

/** Reads lines of an address followed by hosts, or of one host alone. `#` begins a comment. */
export function parseHostsFile(text: string): HostsFile {
  const hosts = new Set<string>();
  const skippedLines: number[] = [];
  let skipped = 0;
  text.split(/\r\n?|\n/).forEach((line, index) => {
    const words = line.split('#', 1)[0]!.trim().split(/\s+/).filter(Boolean);
    const hasAddress = words.length > 1 && isIP(words[0]!) > 0;
    const found = words
      .slice(hasAddress ? 1 : 0)
      .filter((word) => !OWN_NAMES.test(word))
      .map(parseFeedHost);
    if ((hasAddress || words.length <= 1) && found.every((host) => host !== undefined)) {
      for (const host of found) hosts.add(host);
    } else if (skipped++ < MAX_REPORTED_LINES) skippedLines.push(index + 1);
    if (hosts.size > MAX_HOSTS)
      throw new Refusal('invalid', 'feed_invalid', `A feed can have ${MAX_HOSTS} hosts`);
  });
  // An error page or a cut download must not unblock everything.
  if (hosts.size <= skipped) {
    throw new Refusal(
      'invalid',
      'feed_invalid',
      'This is not a list of hosts. A feed must be UTF-8 text with lines like "0.0.0.0 bad.example"',
    );
  }
  return { hosts: [...hosts], skippedLines };
}

// A stray word or a cut line would block a whole registry, such as co.uk, and a page's address its whole site.
function parseFeedHost(word: string): string | undefined {
  const host = word.includes('/') ? undefined : parseHost(word);
  return host && getPublicSuffix(host) !== host ? host : undefined;
}
