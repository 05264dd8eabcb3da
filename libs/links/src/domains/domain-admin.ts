import { hostOf } from '@keywell/abuse';
import { isUniqueViolation, LinksDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import { Injectable } from '@nestjs/common';
import { KeySources } from '../creating/key-sources.js';
import { parseDestination } from '../destination.js';
import { DomainRecord } from './domain-record.js';
import type { Domain, DomainPatch, NewDomain } from './domain-schemas.js';
import { Domains, parseOrigin } from './domains.js';

const MAX_DOMAINS = 1_000;

/** A domain is never removed: its codes would be free to change hands. */
@Injectable()
export class DomainAdmin {
  constructor(
    private readonly database: LinksDatabase,
    private readonly domains: Domains,
    private readonly keys: KeySources,
  ) {}

  async add({ host: name, ...settings }: NewDomain): Promise<Domain> {
    const url = parseOrigin(name);
    if (
      !url ||
      url.href !== `${url.origin}/` ||
      !/^([\w-]{1,63}\.){1,20}[a-z][\w-]{0,62}$/.test(hostOf(url))
    ) {
      throw new Refusal(
        'invalid',
        'domain_invalid',
        `host: "${name}" is not a host name, such as go.example.com`,
      );
    }
    const host = (url.hostname = hostOf(url));
    const taken = new Refusal('conflict', 'domain_exists', `${host} is already a short domain`);
    if (this.domains.find(host)) throw taken;
    if (this.domains.all.length > MAX_DOMAINS) {
      throw new Refusal('forbidden', 'too_many_domains', `There can be ${MAX_DOMAINS} domains`);
    }
    const record = { host, base_url: url.origin, ...(await this.check(host, settings)) };
    try {
      await this.database.transaction((transaction) => transaction.repository(DomainRecord).insert(record));
    } catch (error) {
      throw isUniqueViolation(error) ? taken : error;
    }
    await this.domains.refresh();
    return this.domains.named(host);
  }

  async update(name: string, patch: DomainPatch): Promise<Domain> {
    await this.domains.learn([name]);
    const domain = this.domains.find(name);
    if (!domain)
      throw new Refusal('not_found', 'domain_unknown', `"${name}" is not one of the short domains`);
    const changes = await this.check(domain.host, patch);
    if (Object.keys(changes).length === 0) return domain;
    await this.database.transaction((transaction) =>
      transaction.repository(DomainRecord).update({ id: domain.id }, changes),
    );
    await this.domains.refresh();
    return this.domains.withId(domain.id);
  }

  private async check(host: string, patch: DomainPatch): Promise<DomainPatch> {
    const checked = { ...patch };
    for (const field of ['root_url', 'not_found_url', 'fallback_url'] as const) {
      const text = patch[field];
      if (text === undefined) continue;
      checked[field] = text ? this.domains.parseForeignUrl(field, text).href : null;
      if (text && this.domains.find(host) === undefined && hostOf(parseDestination(field, text)) === host) {
        throw new Refusal('invalid', 'url_is_short', `${field}: leads back to the domain itself`);
      }
    }
    if (/[?#]/.test(checked.fallback_url ?? '')) {
      throw new Refusal(
        'invalid',
        'url_invalid',
        "fallback_url: can't have a query or fragment, as paths are added to it",
      );
    }
    if (patch.pool) await this.keys.checkPool(patch.pool);
    return checked;
  }
}
