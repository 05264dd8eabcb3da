import { ForwardMigration } from '@keywell/database';

export class CreateClicks1798761600000 extends ForwardMigration {
  // A subject is a link or an account, and its slot is the shard key. tally.ts has the format of the text.
  protected readonly sql = `
    -- The batches that have been applied, so that one that comes again counts once.
    CREATE TABLE clicks.batches (id uuid PRIMARY KEY, made_at timestamptz NOT NULL);
    CREATE INDEX batches_by_time ON clicks.batches (made_at);

    -- A batch's lines for one slot, until they are folded into quarters.
    CREATE TABLE clicks.log (
      id        bigserial,
      logged_at timestamptz NOT NULL DEFAULT now(),
      slot      smallint NOT NULL,
      lines     text NOT NULL,
      PRIMARY KEY (slot, id)
    );
    ALTER TABLE clicks.log ALTER lines SET STORAGE EXTERNAL;

    -- period counts quarter-hours since 1970, and in days it is a UTC day's first.
    -- tidy_size is the tally's size when its repeated entries were last added up.
    CREATE TABLE clicks.quarters (
      clicks    bigint NOT NULL,
      period    integer NOT NULL,
      tidy_size integer NOT NULL,
      slot      smallint NOT NULL,
      subject   text COLLATE "C" NOT NULL,
      tally     text NOT NULL,
      PRIMARY KEY (slot, subject, period)
    ) WITH (fillfactor = 60);
    ALTER TABLE clicks.quarters ALTER tally SET STORAGE EXTERNAL;
    CREATE TABLE clicks.days (LIKE clicks.quarters INCLUDING INDEXES);
    CREATE INDEX quarters_by_time ON clicks.quarters (slot, period);

    -- The sum of a subject's days.
    CREATE TABLE clicks.totals (
      clicks  bigint NOT NULL,
      slot    smallint NOT NULL,
      subject text COLLATE "C" NOT NULL,
      PRIMARY KEY (slot, subject)
    );`;
}
