// What a schema holds is asked of PostgreSQL, so that no backup can miss a new table. Names come quoted.
import type { SavedSchema } from './backup-file.js';
import type { Transaction } from './transactions.js';

export interface Table {
  name: string;
  columns: string[];
  types: string[];
  /** Whether any value was too large to be kept in its row. */
  has_large_values: boolean;
}

const TABLES = `
  SELECT format('%I.%I', nspname, relname) AS name,
    array_agg(quote_ident(attname) ORDER BY attnum) AS columns,
    array_agg(atttypid::regtype::text ORDER BY attnum) AS types,
    coalesce(pg_relation_size(nullif(reltoastrelid, 0)) > 0, false) AS has_large_values
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace JOIN pg_attribute ON attrelid = pg_class.oid
  WHERE nspname = $1 AND relkind = 'r' AND attnum > 0 AND NOT attisdropped
  GROUP BY nspname, relname, reltoastrelid ORDER BY relname`;

const SEQUENCES = `
  SELECT format('%I.%I', schemaname, sequencename) AS name, last_value::text AS value
  FROM pg_sequences WHERE schemaname = $1 AND last_value IS NOT NULL`;

const INDEXES = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS create,
    contype = 'f' AS needs_others
  FROM pg_constraint WHERE conrelid = ANY($1::regclass[]) AND contype IN ('p', 'u', 'f')
  UNION ALL
  SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid), false
  FROM pg_index WHERE indrelid = ANY($1::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
  ORDER BY needs_others`;

export function tablesOf(transaction: Transaction, schema: string): Promise<Table[]> {
  return transaction.query(TABLES, [schema]);
}

export function sequencesOf(transaction: Transaction, schema: string): Promise<SavedSchema['sequences']> {
  return transaction.query(SEQUENCES, [schema]);
}

/** The SQL for each index and key, in an order that they can be created in. */
export function indexesOf(
  transaction: Transaction,
  tables: Table[],
): Promise<{ drop: string; create: string }[]> {
  return transaction.query(INDEXES, [tables.map(({ name }) => name)]);
}
