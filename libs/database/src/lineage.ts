/**
 * SQL for a text that changes when a database may have gone back in time. It holds the cluster's identifier,
 * its timeline and a table's OID: a restore into another cluster changes the first, a promotion the second,
 * a restore into the same cluster the third. The timeline comes from the WAL file's name, because
 * pg_control_checkpoint() reports it late. The embedded database adds which copy of its directory it runs on.
 */
export function lineageOf(table: string): string {
  return `(SELECT concat_ws('/', system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8), '${table}'::regclass::oid,
                           current_setting('keywell.directory', true))
           FROM pg_control_system())`;
}
