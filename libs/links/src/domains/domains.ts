import { hostOf } from '@keywell/abuse';
import { Settings } from '@keywell/config';
import { LinksDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Batcher } from '@keywell/scheduling';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { parseDestination } from '../destination.js';
import { DEFAULT_DOMAIN, DomainRecord } from './domain-record.js';
import type { Domain } from './domain-schemas.js';

/** The short domains, held in memory so that a redirect never waits for them. ChangeFeed keeps them fresh. */
@Injectable()
export class Domains implements OnModuleInit {
  private byId = new Map<number, Domain>();
  private byHost = new Map<string, Domain>();
  private sites = new Set<string>();
  // One load at a time, so that an older one never overwrites a newer.
  private readonly loads = new Batcher<void, void>((calls) => this.load().then(() => calls), {
    maxWeight: Infinity,
  });

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly database: LinksDatabase,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.refresh();
    if (this.byHost.size < this.byId.size) {
      throw new Error(
        `BASE_URL: ${this.default.host} is also registered as a second domain, with links of its own`,
      );
    }
  }

  get all(): Domain[] {
    return [...this.byId.values()];
  }

  get default(): Domain {
    return this.withId(DEFAULT_DOMAIN);
  }

  withId(id: number): Domain {
    return this.byId.get(id)!;
  }

  /** A request for any host that isn't registered, such as an instance's own address, is for the default domain. */
  ofHostHeader(header = ''): Domain {
    if (this.byId.size === 1) return this.default;
    return this.byHost.get(header) ?? this.find(header) ?? this.default;
  }

  /** The domain of that name, or the default one if none is given. */
  named(name: string | null | undefined): Domain {
    const domain = name ? this.find(name) : this.default;
    if (!domain)
      throw new Refusal('invalid', 'domain_unknown', `domain: "${name}" is not one of the short domains`);
    return domain;
  }

  find(name: string): Domain | undefined {
    const url = parseOrigin(name);
    return url && this.byHost.get(hostOf(url));
  }

  /** Looks again if any of these names or ids is unknown, as another instance may just have added it. */
  async learn(wanted: (string | number | null | undefined)[]): Promise<void> {
    const isUnknown = (one: (typeof wanted)[number]): boolean =>
      typeof one === 'number' ? !this.byId.has(one) : !!one && !this.find(one);
    if ([...new Set(wanted)].some(isUnknown)) await this.refresh();
  }

  /** A destination that doesn't lead back here, where it could loop or slip past the blocklist. */
  parseForeignUrl(field: string, text: string): URL {
    const url = parseDestination(field, text);
    if (!this.sites.has(siteOf(url))) return url;
    throw new Refusal('invalid', 'url_is_short', `${field}: ${url.host} is one of our own short domains`);
  }

  refresh(): Promise<void> {
    return this.loads.add();
  }

  private async load(): Promise<void> {
    const records = await this.database.session((session) =>
      session.repository(DomainRecord).find({ order: { id: 'ASC' } }),
    );
    const domains = records.map(({ id, host, base_url, ...rest }): Domain => {
      base_url ??= this.settings.baseUrl;
      return {
        id,
        host: host ?? hostOf(new URL(base_url)),
        base_url,
        is_default: id === DEFAULT_DOMAIN,
        ...rest,
      };
    });
    this.byId = new Map(domains.map((domain) => [domain.id, domain]));
    this.byHost = new Map(domains.map((domain) => [domain.host, domain]));
    // A visit is routed by its host alone, and one to this instance's own address is for the default domain.
    const origins = [this.settings.ownUrl, ...domains.map(({ base_url }) => base_url)];
    this.sites = new Set([
      ...origins.map((origin) => siteOf(new URL(origin))),
      ...records.flatMap(({ host }) => host ?? []),
    ]);
  }
}

export function parseOrigin(name: string): URL | undefined {
  return URL.parse(/^https?:\/\//i.test(name) ? name : `https://${name}`) ?? undefined;
}

function siteOf(url: URL): string {
  const { port } = url;
  return port === '' || port === '80' || port === '443' ? hostOf(url) : `${hostOf(url)}:${port}`;
}
