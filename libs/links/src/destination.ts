import { Refusal } from '@keywell/errors';

const MAX_URL_LENGTH = 2_048;

/** What an address bar would take for a site: a name with a dot, localhost or an IP address, then maybe a port. */
const BARE_SITE =
  /^(\/\/)?([^\s/\\?#:@]+\.[\p{L}][\p{L}\p{M}\d-]*\.?|localhost|\d{1,3}(\.\d{1,3}){3}|\[[\da-f:.]+\])(:\d+)?([/?#]|$)/iu;

/** Parses a destination once. Its `href` is what gets stored and sent, never decoded or rebuilt. */
export function parseDestination(field: string, text: string): URL {
  const refuse = (cause: string): never => {
    throw new Refusal('invalid', 'url_invalid', `${field}: ${cause}`);
  };
  const tooLong = `longer than ${MAX_URL_LENGTH} characters once encoded`;
  if (text.length > 4 * MAX_URL_LENGTH) refuse(tooLong);

  let url = URL.parse(text);
  if (!url || !isWeb(url)) {
    const trimmed = text.trim();
    url = URL.parse(BARE_SITE.test(trimmed) ? `https://${trimmed}` : trimmed);
    if (!url) return refuse(trimmed ? 'not a web address, such as https://example.com/page' : 'empty');
    if (!isWeb(url)) refuse(`only http and https can be shortened, not "${url.protocol.slice(0, 40)}"`);
  }
  if (url.username || url.password) refuse('has credentials, which would leak and can disguise the host');
  if (url.href.length > MAX_URL_LENGTH) refuse(tooLong);
  return url;
}

function isWeb({ protocol }: URL): boolean {
  return protocol === 'https:' || protocol === 'http:';
}

/** Adds a visit's query to a destination, before its fragment, and changes no byte of either. */
export function withQuery(href: string, query: string): string {
  const end = href.includes('#') ? href.indexOf('#') : href.length;
  const base = href.slice(0, end);
  const separator = !base.includes('?')
    ? '?'
    : base.indexOf('?') === end - 1 || base.endsWith('&')
      ? ''
      : '&';
  return base + separator + query + href.slice(end);
}
