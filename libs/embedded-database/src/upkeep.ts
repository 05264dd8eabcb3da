import type pg from 'pg';

const CHECKPOINT_AFTER_BYTES = 32 * 2 ** 20;

// Thresholds like autovacuum's. Rows of unused_keys are 7 KB each, so the floor is kept low. A table that only
// grows must be frozen too, or its rows would vanish once the transaction ids wrap around.
const CHORES = `
  SELECT 'VACUUM ' || relid::regclass AS chore FROM pg_stat_user_tables WHERE n_dead_tup > 500 + n_live_tup * 0.2
  UNION ALL
  SELECT 'ANALYZE ' || relid::regclass FROM pg_stat_user_tables WHERE n_mod_since_analyze > 5000 + n_live_tup * 0.5
  UNION ALL
  SELECT 'VACUUM (FREEZE) ' || oid::regclass FROM pg_class
  WHERE relkind IN ('r', 't') AND age(relfrozenxid) > current_setting('vacuum_freeze_table_age')::integer
  UNION ALL
  SELECT 'CHECKPOINT' FROM pg_control_checkpoint() WHERE pg_current_wal_insert_lsn() - redo_lsn > $1`;

/** Does the work of the checkpointer and of autovacuum, which PGlite doesn't run. */
export async function keepUp(pool: pg.Pool): Promise<void> {
  await pool.query('SELECT pg_stat_force_next_flush()');
  const { rows } = await pool.query<{ chore: string }>(CHORES, [CHECKPOINT_AFTER_BYTES]);
  for (const { chore } of rows) await pool.query(chore);
}
