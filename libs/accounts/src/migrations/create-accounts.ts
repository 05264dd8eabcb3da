import { ForwardMigration } from '@keywell/database';

export class CreateAccounts1798761600000 extends ForwardMigration {
  protected readonly sql = `
    -- Half-empty pages keep the usage counters' updates in place.
    CREATE TABLE links.accounts (
      id                  serial PRIMARY KEY,
      name                text NOT NULL,
      suspended           boolean NOT NULL DEFAULT false,
      max_links           bigint,
      max_bytes           bigint,
      requests_per_minute integer,
      link_count          bigint NOT NULL DEFAULT 0,
      stored_bytes        bigint NOT NULL DEFAULT 0,
      created_at          timestamptz NOT NULL DEFAULT now()
    ) WITH (fillfactor = 50);
    INSERT INTO links.accounts (name) VALUES ('admin'), ('anonymous');

    CREATE TABLE links.api_keys (
      id         serial PRIMARY KEY,
      account_id integer NOT NULL REFERENCES links.accounts,
      name       text NOT NULL,
      token_hash text NOT NULL UNIQUE,
      read_only  boolean NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(),
      revoked_at timestamptz
    );
    CREATE INDEX api_keys_by_account ON links.api_keys (account_id);

    -- A browser that is signed in, or a ticket that signs one in once. Each stands on an API key, or on the
    -- admin token as it was: admin_proof is a hash of that and the session's own token.
    CREATE TABLE links.sessions (
      token_hash  text PRIMARY KEY,
      is_ticket   boolean NOT NULL,
      api_key_id  integer REFERENCES links.api_keys,
      admin_proof text,
      expires_at  timestamptz NOT NULL
    );
    CREATE INDEX sessions_by_expiry ON links.sessions (expires_at);`;
}
