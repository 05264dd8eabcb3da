import { Quotas, type Caller } from '@keywell/accounts';
import { LinksDatabase } from '@keywell/database';
import { attempt, parseInput, Refusal } from '@keywell/errors';
import { MAX_KEY_LENGTH } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import { parseImportedCode } from '../alias.js';
import { Domains } from '../domains/domains.js';
import { applyFields, blankLink } from '../link-fields.js';
import { keyOf, usageOf, type Takedown } from '../link-record.js';
import { aliasTaken } from '../link-refusals.js';
import { fields } from '../link-schemas.js';
import { Admission } from './admission.js';
import { AliasClaims, refusalOf } from './alias-claims.js';
import { ImportQueue } from './import-queue.js';
import { KeySources } from './key-sources.js';
import { LinkWriter } from './link-writer.js';
import { isDraft, type Draft, type Outcome } from './order.js';
import { SeenLinks } from './seen-links.js';

/** A link as it was elsewhere. */
export interface ImportedLink {
  domainId: number;
  /** Its code, or for a row without one a text that stands for that row. */
  identity: { code: string } | { importKey: string };
  clicks?: number;
  /** What the two codes of one row share. */
  link: {
    /** Those of a request to shorten, unchecked. */
    fields: object;
    createdAt?: Date;
    /** May be in the past. */
    expiresAt?: Date;
    state?: 'disabled' | 'deleted';
    takedown?: Takedown;
    archived?: boolean;
  };
}

/** A dry run has no short URLs. */
export type ImportOutcome = { outcome: 'created' | 'unchanged'; shortUrl?: string } | Refusal;

/** Takes the next batch. Batches may overlap in time, and are decided in the order of the calls. */
export type ImportRun = (links: (ImportedLink | Refusal)[]) => Promise<ImportOutcome[]>;

/** Brings links in through the same claims, rules and commits as any others. It never overwrites one. */
@Injectable()
export class LinkImporter {
  constructor(
    private readonly database: LinksDatabase,
    private readonly domains: Domains,
    private readonly keys: KeySources,
    private readonly aliases: AliasClaims,
    private readonly writer: LinkWriter,
  ) {}

  async begin(caller: Caller): Promise<ImportRun> {
    const { accountId } = caller;
    const quotas = await this.quotasOf(caller);
    const mayNotFit = ({ link }: Draft): boolean => {
      const { links, bytes } = usageOf(link);
      return !!quotas.charge(accountId, links, bytes + (link.code ? 0 : MAX_KEY_LENGTH));
    };
    const queue = new ImportQueue(this.keys, this.aliases, this.writer);
    let isNearQuota = false;
    let written = Promise.resolve<Outcome[]>([]);

    return async (links) => {
      const order = { accountId, items: this.drafts(caller, links) };
      // A claim is for good, so near the quota a batch waits to see what those before it have used.
      isNearQuota ||= order.items.filter(isDraft).some(mayNotFit);
      written = isNearQuota ? written.then(() => queue.add(order)) : queue.add(order);
      return (await written).map((link, i) =>
        link instanceof Refusal
          ? link
          : { outcome: (order.items[i] as Draft).isNew ? 'created' : 'unchanged', shortUrl: link.short_url },
      );
    };
  }

  /** Decides as `begin` would and changes nothing. It remembers instead what the earlier batches would have stored. */
  async rehearse(caller: Caller): Promise<ImportRun> {
    const quotas = await this.quotasOf(caller);
    const seen = new SeenLinks();
    let previous: Promise<unknown> = Promise.resolve();

    return async (links) => {
      const items = this.drafts(caller, links);
      const drafts = items.filter(isDraft);
      const prepared = this.database.session((session) => Admission.prepare(session, quotas, drafts));
      const decided = Promise.all([this.validate(caller, drafts), prepared, previous]).then(
        ([refusals, admission]) =>
          items.map((item): ImportOutcome => {
            if (!isDraft(item)) return item;
            const { link } = item;
            const id = link.import_key ?? keyOf(link);
            const earlier = seen.compare(id, link.long_url);
            const objection = admission.objection(item);
            if (!objection && earlier !== 'new')
              return earlier === 'same' ? { outcome: 'unchanged' } : aliasTaken(link.code);
            const decision = objection ?? refusals.get(item) ?? admission.decide(item);
            if (decision === link) seen.add(id, link.long_url);
            return decision instanceof Refusal
              ? decision
              : { outcome: decision === link ? 'created' : 'unchanged' };
          }),
      );
      previous = decided;
      return decided;
    };
  }

  /** A copy to count on, which is never saved. */
  private quotasOf({ accountId }: Caller): Promise<Quotas> {
    return this.database.session((session) => Quotas.read(session, [accountId]));
  }

  private async validate({ accountId }: Caller, drafts: Draft[]): Promise<Map<Draft, Refusal | undefined>> {
    const refusals = new Map<Draft, Refusal | undefined>();
    for (const id of new Set(drafts.map(({ link }) => link.domain_id))) {
      const domain = this.domains.withId(id);
      const onDomain = drafts.filter(({ link }) => link.domain_id === id);
      const aliases = onDomain.filter(({ isAlias }) => isAlias);
      // Only its length matters, for the quota of bytes.
      for (const { link } of onDomain) link.code ||= 'unknown';
      if (aliases.length === 0) continue;
      const options = { holder: String(accountId), validateOnly: true };
      const results = await this.keys.claim(
        domain,
        aliases.map(({ link }) => link.code),
        options,
      );
      aliases.forEach((draft, i) => refusals.set(draft, refusalOf(results[i]!, draft.link)));
    }
    return refusals;
  }

  private drafts(caller: Caller, links: (ImportedLink | Refusal)[]): (Draft | Refusal)[] {
    const now = new Date();
    return links.map((link) =>
      link instanceof Refusal ? link : attempt(() => this.draft(caller, link, now)),
    );
  }

  private draft(
    caller: Caller,
    { identity, domainId, clicks, link: imported }: ImportedLink,
    now: Date,
  ): Draft {
    const link = blankLink(caller, domainId, imported.createdAt ?? now);
    link.expires_at = imported.expiresAt ?? null;
    applyFields(link, parseInput(fields, imported.fields), this.domains);
    if ('code' in identity) link.code = parseImportedCode(identity.code);
    else link.import_key = identity.importKey;
    link.imported_at = now;
    link.imported_clicks = clicks ?? null;
    link.takedown = imported.takedown ?? null;
    link.disabled = imported.state === 'disabled' && !imported.takedown;
    link.deleted_at = imported.state === 'deleted' ? now : null;
    link.archived = imported.archived || null;
    return { link, isAlias: 'code' in identity, reuse: caller.isAdmin ? 'imported by anyone' : 'imported' };
  }
}
