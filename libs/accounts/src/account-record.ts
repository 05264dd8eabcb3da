import { Refusal } from '@keywell/errors';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const ADMIN_ACCOUNT = 1;
export const ANONYMOUS_ACCOUNT = 2;

/** A limit of null is no limit. */
@Entity('accounts')
export class AccountRecord {
  @PrimaryGeneratedColumn() id!: number;
  @Column('text') name!: string;
  @Column('boolean') suspended!: boolean;
  @Column('bigint', { nullable: true }) max_links!: number | null;
  @Column('bigint', { nullable: true }) max_bytes!: number | null;
  @Column('integer', { nullable: true }) requests_per_minute!: number | null;
  @Column('bigint') link_count!: number;
  @Column('bigint') stored_bytes!: number;
  @Column('timestamptz') created_at!: Date;
}

export function accountNotFound(id: number): Refusal {
  return new Refusal('not_found', 'account_not_found', `There is no account ${id}`);
}

export function accountSuspended(): Refusal {
  return new Refusal('forbidden', 'account_suspended', 'The account is suspended');
}
