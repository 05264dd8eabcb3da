import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { must } from '../../test/support/keywell.js';

// The files of each table, with its indexes and large values. Sizes are read from the disk, because the embedded
// database has no port to ask at.
const FILES = `
  SELECT format('%s.%s', relnamespace::regnamespace, relname) AS name,
    ARRAY(SELECT pg_relation_filepath(part) FROM unnest(
      ARRAY[oid, reltoastrelid] || ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid IN (pg_class.oid, reltoastrelid))
    ) AS part WHERE part <> 0) AS files
  FROM pg_class
  WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('kgs', 'links', 'clicks') AND relname <> 'migrations'
  ORDER BY name`;

/** Gives what samples the memory, handles, output and disk space of a running product. */
export async function watch(api) {
  // The click tables are made at their first use.
  must(200, await api.admin.get('/api/stats'));
  const tables = await api.sql(FILES);
  const directory = api.postgres?.directory ?? join(api.env.DATA_DIR, 'database');
  const processes = api.postgres ? { API: api, KGS: api.keyService } : { process: api };
  const megabytes = (files) =>
    files.reduce(
      (sum, file) => sum + (statSync(join(directory, file), { throwIfNoEntry: false })?.size ?? 0),
      0,
    ) /
    2 ** 20;

  return async () => {
    const signs = {};
    for (const [name, server] of Object.entries(processes)) {
      signs[`${name} RSS, MB`] = (await server.metric('process_resident_memory_bytes')) / 2 ** 20;
      signs[`${name} heap, MB`] = (await server.metric('nodejs_heap_size_used_bytes')) / 2 ** 20;
      signs[`${name} handles`] = await server.metric('nodejs_active_resources_total');
      signs[`${name} file descriptors`] = await server.metric('process_open_fds');
      signs[`${name} output, KB`] = server.log.length / 1_024;
    }
    if (api.postgres)
      signs['server output, KB'] = api.postgres.log.replaceAll(/^.* checkpoint .*\n/gm, '').length / 1_024;
    signs['write-ahead log, MB'] = megabytes(
      readdirSync(join(directory, 'pg_wal')).map((name) => `pg_wal/${name}`),
    );
    for (const { name, files } of tables) signs[`${name}, MB`] = megabytes(files);
    return signs;
  };
}
