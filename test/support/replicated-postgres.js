import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { Postgres } from './postgres.js';
import { Daemon, eventually, freePort, scratchDir } from './processes.js';

/**
 * A primary whose commits wait for either of two replicas, and the part of failover tooling. Its address
 * moves as a DNS name does: connections that are open stay with the old primary, and nobody closes them.
 */
export class ReplicatedPostgres {
  static async create() {
    const primary = await Postgres.create();
    // The replicas copy this. By default they, and so every commit, would wait 5 s after each lost connection.
    await set(primary, 'wal_retrieve_retry_interval', '100ms');
    const replicas = [await primary.replica(), await primary.replica()];
    const [port, targetFile] = [await freePort(), join(scratchDir(), 'primary')];
    const group = Object.assign(new ReplicatedPostgres(), { port, targetFile });
    group.#lead(primary, replicas);
    await new Daemon(process.execPath, [join(import.meta.dirname, 'forwarder.js'), port, targetFile]).launch(
      /Forwarding/,
    );
    await set(primary, 'synchronous_standby_names', 'ANY 1 (*)');
    await group.inSync();
    return group;
  }

  url() {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  inSync() {
    const streaming = `SELECT 1 FROM pg_stat_replication WHERE sync_state = 'quorum' AND state = 'streaming'`;
    return eventually(async () => (await this.primary.sql(streaming)).length === this.replicas.length);
  }

  /** Promotes the replica that has received most, since only that one is sure to have every commit. */
  async failOver() {
    for (const replica of this.replicas) {
      [{ received: replica.received }] = await replica.sql(
        `SELECT pg_last_wal_receive_lsn() - '0/0' AS received`,
      );
    }
    const [promoted, ...others] = this.replicas.toSorted((a, b) => b.received - a.received);
    for (const other of others) {
      await promoted.sql(`SELECT pg_create_physical_replication_slot('replica_${other.port}', true)`);
      await set(promoted, 'synchronous_standby_names', 'ANY 1 (*)');
    }
    await promoted.sql('SELECT pg_promote()');
    for (const other of others) await set(other, 'primary_conninfo', promoted.url());
    this.#lead(promoted, others);
    await this.inSync();
  }

  #lead(primary, replicas) {
    Object.assign(this, { primary, replicas });
    writeFileSync(this.targetFile, String(primary.port));
  }
}

async function set(postgres, setting, value) {
  await postgres.sql(`ALTER SYSTEM SET ${setting} = '${value}'`);
  await postgres.sql('SELECT pg_reload_conf()');
}
