import type { Page, SavedSchema } from './backup-file.js';
import { indexesOf, sequencesOf, tablesOf, type Table } from './catalog.js';
import { migrate } from './migrate.js';
import type { Part, Transaction } from './transactions.js';

const CHECKPOINT_AFTER_CHARACTERS = 2 ** 25;

/** The steps that restore one schema, in their order. */
export class SchemaRestore {
  /** The SQL that builds the indexes and keys. They come after the rows, which is faster and needs no order of tables. */
  indexes: string[] = [];
  private tables: Table[] = [];
  private putBack?: () => Promise<void>;
  private replacedSequences: SavedSchema['sequences'] = [];
  private sinceCheckpoint = 0;

  constructor(
    private readonly transaction: Transaction,
    private readonly part: Part,
    private readonly saved: SavedSchema,
  ) {}

  /** New tables have new OIDs, which is how pools and caches learn that they have gone back in time. */
  async dropTables(mayReplace: boolean): Promise<void> {
    const old = await tablesOf(this.transaction, this.part.name);
    if (old.length === 0) return;
    if (!mayReplace) {
      throw new Error(
        `The database already has Keywell's data (schema "${this.part.name}") and was left untouched. ` +
          'Add --replace to discard that data',
      );
    }
    this.replacedSequences = await sequencesOf(this.transaction, this.part.name);
    this.putBack = await this.part.carryOver?.(this.transaction);
    await this.transaction.query(`DROP TABLE ${namesOf(old)} CASCADE`);
  }

  /** Empty, and as they were when the backup was made. */
  async createTables(): Promise<void> {
    const { transaction, part, saved } = this;
    const migrations = part.migrations!.filter(({ name }) => saved.migrations.includes(name));
    await migrate(transaction, { ...part, migrations });
    this.tables = await tablesOf(transaction, part.name);
    for (const { name, columns } of saved.tables) {
      if (this.table(name)?.columns.join() !== columns.join())
        throw new Error(`The backup's table ${name} is not as this version of Keywell makes it`);
    }
    await transaction.query(`TRUNCATE ${namesOf(this.tables)}`);
    const indexes = await indexesOf(transaction, this.tables);
    for (const { drop } of indexes.toReversed()) await transaction.query(drop);
    this.indexes = indexes.map(({ create }) => create);
  }

  table(name: string): Table | undefined {
    return this.tables.find((table) => table.name === name);
  }

  async insert({ table, rows }: Page): Promise<void> {
    const { name, columns, types } = this.table(table)!;
    // The old cluster's transaction ids could lie in this one's future, and be taken for new changes.
    const values = columns.map((column, i) => (types[i] === 'xid8' ? `'1'::xid8` : column));
    await this.transaction.query(`INSERT INTO ${name} SELECT ${values.join()} FROM unnest($1::${name}[])`, [
      rows,
    ]);
    for (const row of rows) this.sinceCheckpoint += row.length;
    if (this.sinceCheckpoint > CHECKPOINT_AFTER_CHARACTERS) await this.checkpoint();
  }

  async build(index: string): Promise<void> {
    await this.transaction.query(index);
  }

  /** Brings the schema from the backup's version up to this one. */
  async finish(): Promise<void> {
    // The highest comes last. No id is given out again, since claims and queued clicks name accounts by theirs.
    const sequences = [...this.saved.sequences, ...this.replacedSequences].sort(
      (a, b) => Number(a.value) - Number(b.value),
    );
    for (const { name, value } of sequences)
      await this.transaction.query('SELECT setval(to_regclass($1), $2)', [name, value]);
    await this.transaction.query(`ANALYZE ${namesOf(this.tables)}`);
    await migrate(this.transaction, this.part);
    await this.putBack?.();
  }

  // The embedded database's upkeep can't run while this has the connection, and its log would grow with the data.
  private async checkpoint(): Promise<void> {
    this.sinceCheckpoint = 0;
    if (this.transaction.isEmbedded) await this.transaction.query('CHECKPOINT');
  }
}

function namesOf(tables: Table[]): string {
  return tables.map(({ name }) => name).join();
}
