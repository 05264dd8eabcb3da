import { ForwardMigration } from '@keywell/database';

export class CreateLinks1798761600002 extends ForwardMigration {
  protected readonly sql = `
    -- Domain 0 is BASE_URL, whatever that is set to.
    CREATE TABLE links.domains (
      id            serial PRIMARY KEY,
      host          text UNIQUE,
      base_url      text,
      pool          text,
      root_url      text,
      not_found_url text,
      fallback_url  text
    );
    INSERT INTO links.domains (id) VALUES (0);

    -- Rows are never removed, so a code never changes hands. There are no foreign keys or triggers, and
    -- each unique index of a table that grows with links has its shard key.
    CREATE TABLE links.links (
      created_at        timestamptz NOT NULL,
      domain_id         integer NOT NULL,
      account_id        integer NOT NULL,
      version           integer NOT NULL,
      redirect_status   smallint NOT NULL,
      forward_query     boolean NOT NULL,
      disabled          boolean NOT NULL,
      code              text COLLATE "C" NOT NULL,
      long_url          text NOT NULL,
      host              text COLLATE "C" NOT NULL,
      created_by        text NOT NULL,
      title             text,
      tags              text[],
      meta              json,
      starts_at         timestamptz,
      expires_at        timestamptz,
      expired_url       text,
      expired_host      text COLLATE "C",
      takedown          text,
      reputation_waived boolean,
      deleted_at        timestamptz,
      archived          boolean,
      imported_at       timestamptz,
      imported_clicks   bigint,
      import_key        text COLLATE "C",
      PRIMARY KEY (code, domain_id)
    );
    CREATE INDEX links_by_account ON links.links (account_id, created_at, code);
    CREATE INDEX links_by_time ON links.links (created_at, code);
    CREATE INDEX links_by_url ON links.links (hashtextextended(long_url, account_id));
    -- Reversed, so that a domain and its subdomains are one range.
    CREATE INDEX links_by_host ON links.links (reverse('.' || host)) WHERE takedown IS NULL;

    -- These leave out the ordinary link, and so cost it nothing.
    CREATE INDEX links_by_expired_host ON links.links (reverse('.' || expired_host))
      WHERE takedown IS NULL AND expired_host IS NOT NULL;
    CREATE INDEX links_blocked ON links.links (code, domain_id) WHERE takedown = 'blocklist';
    CREATE INDEX links_by_domain ON links.links (domain_id, created_at, code) WHERE domain_id <> 0;
    CREATE INDEX links_disabled ON links.links (created_at) WHERE disabled OR takedown IS NOT NULL;
    CREATE INDEX links_deleted ON links.links (created_at) WHERE deleted_at IS NOT NULL;
    CREATE INDEX links_archived ON links.links (created_at, code) WHERE archived;
    CREATE INDEX links_by_import_key ON links.links (import_key) WHERE import_key IS NOT NULL;
    CREATE INDEX links_by_start ON links.links (starts_at) WHERE starts_at IS NOT NULL;
    CREATE INDEX links_by_expiry ON links.links (expires_at) WHERE expires_at IS NOT NULL;

    -- links.tags again, in the order that lists are paged in.
    CREATE TABLE links.link_tags (
      created_at timestamptz NOT NULL,
      account_id integer NOT NULL,
      domain_id  integer NOT NULL,
      tag        text COLLATE "C" NOT NULL,
      code       text COLLATE "C" NOT NULL,
      PRIMARY KEY (tag, created_at, code, domain_id)
    );
    CREATE INDEX link_tags_by_account ON links.link_tags (account_id, tag, created_at, code);

    -- Each link's history, and the log that instances follow to keep their caches right.
    CREATE TABLE links.link_changes (
      xid        xid8 NOT NULL DEFAULT pg_current_xact_id(),
      changed_at timestamptz NOT NULL DEFAULT now(),
      domain_id  integer NOT NULL,
      version    integer NOT NULL,
      code       text COLLATE "C" NOT NULL,
      actor      text NOT NULL,
      before     json NOT NULL,
      after      json NOT NULL,
      PRIMARY KEY (code, domain_id, version)
    );
    CREATE INDEX link_changes_by_xid ON links.link_changes (xid);

    -- One row: the primary's present era, written here so that its replicas have it too. The time is a heartbeat.
    CREATE TABLE links.era (era text NOT NULL, written_at timestamptz NOT NULL DEFAULT now());
    INSERT INTO links.era VALUES ('');

    -- The replies to requests with an Idempotency-Key.
    CREATE TABLE links.receipts (
      created_at   timestamptz NOT NULL DEFAULT now(),
      account_id   integer NOT NULL,
      key          text COLLATE "C" NOT NULL,
      request_hash text NOT NULL,
      reply        json NOT NULL,
      PRIMARY KEY (account_id, key)
    );
    CREATE INDEX receipts_by_time ON links.receipts (created_at);

    -- Links whose destinations are due for a reputation check, or were checked lately.
    CREATE TABLE links.reputation_checks (
      due_at     timestamptz,
      checked_at timestamptz,
      domain_id  integer NOT NULL,
      code       text COLLATE "C" NOT NULL,
      PRIMARY KEY (code, domain_id)
    );
    CREATE INDEX reputation_checks_due ON links.reputation_checks (due_at) WHERE due_at IS NOT NULL;

    -- Links wait in search_backlog, a line of text each, until SearchIndexer moves them to search_index.
    CREATE TABLE links.search_backlog (
      id         bigserial PRIMARY KEY,
      codes      text[] COLLATE "C" NOT NULL,
      domain_ids integer[] NOT NULL,
      versions   integer[] NOT NULL,
      lines      text NOT NULL
    );
    ALTER TABLE links.search_backlog ALTER codes SET STORAGE EXTERNAL, ALTER lines SET STORAGE EXTERNAL;

    CREATE TABLE links.search_index (
      created_at timestamptz NOT NULL,
      account_id integer NOT NULL,
      domain_id  integer NOT NULL,
      code       text COLLATE "C" NOT NULL,
      line       text NOT NULL,
      PRIMARY KEY (code, domain_id)
    );
    -- The database may have the extension already, in a schema of its owner's choice.
    CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA links;
    DO $$ BEGIN
      EXECUTE format(
        'CREATE INDEX search_index_trigrams ON links.search_index USING gin (line %s.gin_trgm_ops) WITH (gin_pending_list_limit = 1024)',
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
    END $$;`;
}
