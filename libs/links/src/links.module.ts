import { AbuseModule, abuseTables } from '@keywell/abuse';
import { accountsTables } from '@keywell/accounts';
import { ClicksModule } from '@keywell/clicks';
import type { Schema } from '@keywell/database';
import { Module } from '@nestjs/common';
import { AliasClaims } from './creating/alias-claims.js';
import { KeySources } from './creating/key-sources.js';
import { LinkImporter } from './creating/link-importer.js';
import { LinkWriter } from './creating/link-writer.js';
import { ReceiptPruner } from './creating/receipts.js';
import { Shortener } from './creating/shortener.js';
import { DomainAdmin } from './domains/domain-admin.js';
import { DomainRecord } from './domains/domain-record.js';
import { Domains } from './domains/domains.js';
import { LinkRecord } from './link-record.js';
import { LinkStore } from './link-store.js';
import { LinkViews } from './link-views.js';
import { LinkEditor } from './managing/link-editor.js';
import { LinkFinder } from './managing/link-finder.js';
import { LinkHistory } from './managing/link-history.js';
import { LinkLister } from './managing/link-lister.js';
import { LinkStats } from './managing/link-stats.js';
import { Retention } from './managing/retention.js';
import { SearchIndexer } from './managing/search-indexer.js';
import { CreateLinks1798761600002 } from './migrations/create-links.js';
import { CacheWarmer } from './redirecting/cache-warmer.js';
import { ChangeFeed } from './redirecting/change-feed.js';
import { KnownChanges } from './redirecting/known-changes.js';
import { LinkCache } from './redirecting/link-cache.js';
import { LinkLookup } from './redirecting/link-lookup.js';
import { Redirects } from './redirecting/redirects.js';
import { ReadReplicas } from './redirecting/read-replicas.js';
import { SharedCache } from './redirecting/shared-cache.js';
import { BlocklistEnforcer } from './takedowns/blocklist-enforcer.js';
import { ReputationChecks } from './takedowns/reputation-checks.js';

export const linksSchema: Schema = {
  name: 'links',
  entities: [...accountsTables.entities, LinkRecord, DomainRecord],
  migrations: [...accountsTables.migrations, ...abuseTables.migrations, CreateLinks1798761600002],
  shardKeys: {
    links: 'code',
    link_tags: 'code',
    search_index: 'code',
    reputation_checks: 'code',
    // It is followed by transaction ids, which mean something on one server only.
    link_changes: null,
    era: null,
    domains: null,
    receipts: null,
    search_backlog: null,
    ...accountsTables.shardKeys,
    ...abuseTables.shardKeys,
  },
};

const redirecting = [Redirects, Domains, ChangeFeed, CacheWarmer];
const caching = [LinkCache, LinkLookup, SharedCache, ReadReplicas, KnownChanges];
const creating = [Shortener, LinkImporter, AliasClaims, KeySources];
const managing = [
  LinkFinder,
  LinkLister,
  LinkEditor,
  LinkHistory,
  LinkStats,
  Retention,
  DomainAdmin,
  BlocklistEnforcer,
];
const writing = [LinkWriter, ReceiptPruner, LinkStore, LinkViews, SearchIndexer, ReputationChecks];

@Module({
  imports: [AbuseModule, ClicksModule],
  providers: [...redirecting, ...caching, ...creating, ...managing, ...writing],
  exports: [...redirecting, ...creating, ...managing],
})
export class LinksModule {}

/** The part that needs no KGS and runs on a read-only database. */
@Module({ imports: [ClicksModule], providers: [...redirecting, ...caching], exports: redirecting })
export class RedirectsModule {}
