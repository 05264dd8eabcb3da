import ipaddr from 'ipaddr.js';

/** One spelling for each host. The URL parser has seen to letter case, punycode and the forms of IPv4. */
export function hostOf({ hostname }: URL): string {
  if (hostname.startsWith('[::ffff:')) {
    const address = ipaddr.process(hostname.slice(1, -1));
    if (address.kind() === 'ipv4') return address.toString();
  }
  let end = hostname.length;
  while (hostname[end - 1] === '.') end--;
  return hostname.slice(0, end);
}

/** A host as people write one: also with a scheme, with `*.` in front, or as a bare IPv6 address. */
export function parseHost(text: string): string | undefined {
  const bare = text.trim().replace(/^(https?:\/\/)?\*?\.?/i, '');
  // A page or a number is more likely a mistake than a wish to block what it would come to.
  if (/@|[/?#].|^\d+$/.test(bare)) return undefined;
  const url = URL.parse(`http://${ipaddr.IPv6.isValid(bare) ? `[${bare}]` : bare}`);
  const host = url && hostOf(url);
  return host && host.length <= 253 && /^([\w-]+(\.[\w-]+)*|\[.*\])$/.test(host) ? host : undefined;
}

/** `a.example.com`, `example.com` and `com`. No name in DNS is longer than 253 characters. */
export function withParents(host: string): string[] {
  const name = host.slice(-254);
  const names = [name];
  for (let dot = -1; (dot = name.indexOf('.', dot + 1)) >= 0;) names.push(name.slice(dot + 1));
  return names;
}
