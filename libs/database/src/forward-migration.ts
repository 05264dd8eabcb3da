import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Migrations have no way down: undoing one would drop issued keys or links that are in print. */
export abstract class ForwardMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    throw new Error('Restore a backup instead');
  }
}
