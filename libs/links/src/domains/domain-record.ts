import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** The default domain's id. Its host and base URL are null here, and come from BASE_URL. */
export const DEFAULT_DOMAIN = 0;

@Entity('domains')
export class DomainRecord {
  @PrimaryGeneratedColumn() id!: number;
  @Column('text', { nullable: true }) host!: string | null;
  @Column('text', { nullable: true }) base_url!: string | null;
  @Column('text', { nullable: true }) pool!: string | null;
  @Column('text', { nullable: true }) root_url!: string | null;
  @Column('text', { nullable: true }) not_found_url!: string | null;
  @Column('text', { nullable: true }) fallback_url!: string | null;
}
