import { ForwardMigration } from '@keywell/database';

export class CreateKgs1798761600000 extends ForwardMigration {
  protected readonly sql = `
    CREATE TABLE kgs.pools (
      id           uuid PRIMARY KEY,
      name         text COLLATE "C" NOT NULL UNIQUE,
      alphabet     text NOT NULL,
      length       integer NOT NULL,
      secret       bytea NOT NULL,
      capacity     bigint NOT NULL,
      low_mark     bigint NOT NULL,
      high_mark    bigint NOT NULL,
      restore_skip bigint NOT NULL,
      lineage      text NOT NULL,
      paused_by    text,
      needs_sweep  boolean NOT NULL DEFAULT false,
      leased_to    bigint NOT NULL DEFAULT 0,
      generated_to bigint NOT NULL DEFAULT 0,
      unused       bigint NOT NULL DEFAULT 0,
      leased       bigint NOT NULL DEFAULT 0,
      claimed      bigint NOT NULL DEFAULT 0,
      skipped      bigint NOT NULL DEFAULT 0,
      dropped      bigint NOT NULL DEFAULT 0,
      recent_keys  double precision NOT NULL DEFAULT 0,
      leased_at    timestamptz NOT NULL DEFAULT now(),
      created_at   timestamptz NOT NULL DEFAULT now(),
      CHECK (leased_to <= generated_to AND generated_to <= capacity)
    );

    -- A block: the keys numbered first to first + 999, joined, less those that the word filter dropped.
    CREATE TABLE kgs.unused_keys (
      pool_id uuid NOT NULL,
      first   bigint NOT NULL,
      keys    text NOT NULL,
      PRIMARY KEY (pool_id, first)
    );
    -- Keys don't compress.
    ALTER TABLE kgs.unused_keys ALTER keys SET STORAGE EXTERNAL;

    -- A lease: the keys numbered from first up to, but without, next.
    CREATE TABLE kgs.used_keys (
      pool_id   uuid NOT NULL,
      first     bigint NOT NULL,
      next      bigint NOT NULL,
      leased_at timestamptz NOT NULL DEFAULT now(),
      client    text NOT NULL,
      PRIMARY KEY (pool_id, first)
    );

    -- number is null for a key that the pool could never issue.
    CREATE TABLE kgs.claims (
      pool_id    uuid NOT NULL,
      number     bigint,
      claimed_at timestamptz NOT NULL DEFAULT now(),
      key        text COLLATE "C" NOT NULL,
      scope      text COLLATE "C" NOT NULL,
      client     text NOT NULL,
      holder     text NOT NULL,
      PRIMARY KEY (key, pool_id, scope)
    );
    CREATE INDEX claims_by_number ON kgs.claims (pool_id, number) WHERE number IS NOT NULL;

    CREATE TABLE kgs.reserved_words (word text COLLATE "C" PRIMARY KEY);

    -- token_hash is null once revoked. The row stays, so that its name never passes on its claims.
    CREATE TABLE kgs.clients (
      name            text COLLATE "C" PRIMARY KEY,
      token_hash      text UNIQUE,
      pools           text[] NOT NULL,
      may_claim       boolean NOT NULL,
      keys_per_minute integer NOT NULL,
      minute_ends_at  timestamptz NOT NULL DEFAULT now(),
      minute_keys     bigint NOT NULL DEFAULT 0,
      created_at      timestamptz NOT NULL DEFAULT now()
    );

    CREATE VIEW kgs.pool_status AS
      SELECT name, capacity, unused, leased, claimed, skipped, dropped, capacity - leased_to AS remaining, paused_by
      FROM kgs.pools;`;
}
