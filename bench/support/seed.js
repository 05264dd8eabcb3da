// Millions of links, written with SQL: through the API, indexing them for search would take half an hour.
import { WORDS } from './product.js';

const SCATTER = 2_654_435_761;

/** The code of seeded link `i`. Its destination is `urlOf(i)`. */
export const codeOf = (i) => (Math.imul(i, SCATTER) >>> 0).toString(16).padStart(8, '0');

const word = (divisor) => `('{${WORDS}}'::text[])[i / ${divisor} % ${WORDS.length} + 1]`;

/** Gives the admin `count` links, three seconds apart. One in ten has one of 100 tags. */
export async function seed(api, count) {
  await api.sql(`
    SET maintenance_work_mem = '512MB';
    DO $$
    DECLARE definitions text[]; definition text;
    BEGIN
      SELECT array_agg(indexdef), 'DROP INDEX ' || string_agg('links.' || indexname, ', ') INTO definitions, definition
      FROM pg_indexes WHERE tablename IN ('links', 'link_tags', 'search_index') AND indexname NOT LIKE '%pkey';
      EXECUTE definition;

      INSERT INTO links.links (created_at, domain_id, account_id, version, redirect_status, forward_query, disabled, code, long_url, host, created_by, tags)
      SELECT date_trunc('second', now()) - (${count} - i) * interval '3 s', 0, 1, 1, 302, false, false,
        lpad(to_hex(i * ${SCATTER} % ${2 ** 32}), 8, '0'),
        concat('https://', host, '/', ${word(1)}, '/', ${word(15)}, '-', ${word(225)}, '?id=', i, '&utm_source=', ${word(7)}),
        host, 'admin', CASE WHEN i % 10 = 0 THEN ARRAY['tag-' || i % 1000] END
      FROM generate_series(0, ${count - 1}) AS i, concat('www.site', i * 7 % 1000, '.example') AS host;
      INSERT INTO links.link_tags (created_at, account_id, domain_id, tag, code)
      SELECT created_at, account_id, domain_id, unnest(tags), code FROM links.links;
      INSERT INTO links.search_index (created_at, account_id, domain_id, code, line)
      SELECT created_at, account_id, domain_id, code, code || ' ' || long_url FROM links.links ON CONFLICT DO NOTHING;
      UPDATE links.accounts SET link_count = link_count + ${count}, stored_bytes = stored_bytes + 100::bigint * ${count} WHERE id = 1;

      FOREACH definition IN ARRAY definitions LOOP EXECUTE definition; END LOOP;
    END $$`);
  await api.sql('VACUUM ANALYZE');
  await api.sql('CHECKPOINT');
}
