import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('api_keys')
export class ApiKeyRecord {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') account_id!: number;
  @Column('text') name!: string;
  @Column('text') token_hash!: string;
  @Column('boolean') read_only!: boolean;
  @Column('timestamptz') created_at!: Date;
  @Column('timestamptz', { nullable: true }) revoked_at!: Date | null;
}
