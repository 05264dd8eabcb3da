import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('clients')
export class ClientRecord {
  @PrimaryColumn('text') name!: string;
  /** Null once revoked. */
  @Column('text', { nullable: true }) token_hash!: string | null;
  @Column('text', { array: true }) pools!: string[];
  @Column('boolean') may_claim!: boolean;
  @Column('integer') keys_per_minute!: number;
  @Column('timestamptz') created_at!: Date;
}
