import { ForwardMigration } from '@keywell/database';

export class CreateBlocklist1798761600001 extends ForwardMigration {
  protected readonly sql = `
    -- feed is empty for a host that an admin added.
    CREATE TABLE links.blocked_hosts (
      host text COLLATE "C" NOT NULL,
      feed text COLLATE "C" NOT NULL,
      PRIMARY KEY (host, feed)
    );

    -- Changes to the list that existing links have yet to follow: hosts that were added, or null for a removal.
    CREATE TABLE links.blocklist_changes (
      id    bigserial PRIMARY KEY,
      added text[]
    );`;
}
