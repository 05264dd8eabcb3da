import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A row of `kgs.pools`. Changes to it go through PoolLock. */
@Entity('pools')
export class PoolRecord {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') name!: string;
  @Column('text') alphabet!: string;
  @Column('integer') length!: number;
  @Column('bytea') secret!: Buffer;
  @Column('bigint') capacity!: number;

  @Column('bigint') low_mark!: number;
  @Column('bigint') high_mark!: number;
  @Column('bigint') restore_skip!: number;

  /** Which copy of the database last wrote this row. */
  @Column('text') lineage!: string;
  /** The sign of going back in time that paused the pool. */
  @Column('text', { nullable: true }) paused_by!: string | null;
  /** Whether `unused_keys` may still have blocks that were skipped. */
  @Column('boolean') needs_sweep!: boolean;

  /** No key with a lower number will ever be leased. */
  @Column('bigint') leased_to!: number;
  /** `unused_keys` has every block from `leased_to` up to here. */
  @Column('bigint') generated_to!: number;

  @Column('bigint') unused!: number;
  @Column('bigint') leased!: number;
  @Column('bigint') claimed!: number;
  @Column('bigint') skipped!: number;
  @Column('bigint') dropped!: number;

  /** Leased keys as of `leased_at`, each counting for less as it ages. */
  @Column('double precision') recent_keys!: number;
  @Column('timestamptz') leased_at!: Date;
  @Column('timestamptz') created_at!: Date;
}
