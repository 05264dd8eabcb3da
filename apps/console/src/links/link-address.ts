import { urlOf } from '../api/client';
import type { Link } from '../api/types';

/** What tells a link from every other. Without a domain it is on the default one. */
export type LinkName = Pick<Link, 'short_code'> & Partial<Pick<Link, 'domain'>>;

export function paramsOf({ short_code, domain }: LinkName): {
  path: { code: string };
  query: { domain?: string };
} {
  return { path: { code: short_code }, query: { domain } };
}

export function pageOf({ short_code, domain }: LinkName, tab = ''): string {
  return urlOf(`/links/${encodeURIComponent(short_code)}${tab}`, { domain });
}

export function apiUrlOf({ short_code, domain }: LinkName, resource: 'qr' | 'stats', query: object): string {
  return urlOf(`/api/links/${encodeURIComponent(short_code)}/${resource}`, { domain, ...query });
}

export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, '').replace(/^([^/]+)\/$/, '$1');
}

/** The short URL as people read it, with a code in any script left unescaped. */
export function labelOf({ short_url, short_code }: Pick<Link, 'short_url' | 'short_code'>): string {
  return withoutScheme(short_url.slice(0, short_url.lastIndexOf('/') + 1) + short_code);
}
