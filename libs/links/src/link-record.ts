import { Column, Entity, PrimaryColumn } from 'typeorm';

export type RedirectStatus = 301 | 302 | 307 | 308;
export type Takedown = 'admin' | 'blocklist' | 'reputation';
export type LinkState = 'active' | 'scheduled' | 'expired' | 'disabled' | 'deleted';

@Entity('links')
export class LinkRecord {
  @PrimaryColumn('text') code!: string;
  @PrimaryColumn('integer') domain_id!: number;
  @Column('integer') account_id!: number;
  /** 1 at creation, and one more for each change. */
  @Column('integer') version!: number;
  @Column('timestamptz') created_at!: Date;
  @Column('text') created_by!: string;

  /** Empty once purged. */
  @Column('text') long_url!: string;
  @Column('text') host!: string;
  @Column('smallint') redirect_status!: RedirectStatus;
  @Column('boolean') forward_query!: boolean;
  @Column('timestamptz', { nullable: true }) starts_at!: Date | null;
  @Column('timestamptz', { nullable: true }) expires_at!: Date | null;
  @Column('text', { nullable: true }) expired_url!: string | null;
  @Column('text', { nullable: true }) expired_host!: string | null;

  @Column('text', { nullable: true }) title!: string | null;
  @Column('text', { nullable: true, array: true }) tags!: string[] | null;
  @Column('json', { nullable: true }) meta!: Record<string, string> | null;

  /** The owner's switch. `takedown` is the one that the owner can't reach. */
  @Column('boolean') disabled!: boolean;
  @Column('text', { nullable: true }) takedown!: Takedown | null;
  /** An admin overruled a reputation check of these destinations. */
  @Column('boolean', { nullable: true }) reputation_waived!: true | null;
  @Column('timestamptz', { nullable: true }) deleted_at!: Date | null;
  @Column('boolean', { nullable: true }) archived!: true | null;

  @Column('timestamptz', { nullable: true }) imported_at!: Date | null;
  /** The clicks that it had at its old provider. */
  @Column('bigint', { nullable: true }) imported_clicks!: number | null;
  /** Stands for the row of a file that had no code, so that importing it again finds this link. */
  @Column('text', { nullable: true }) import_key!: string | null;
}

export type LinkKey = Pick<LinkRecord, 'code' | 'domain_id'>;

/** A link's key as one string, for maps and caches. */
export function keyOf({ code, domain_id }: LinkKey): string {
  return `${domain_id}/${code}`;
}

export function parseKey(key: string): LinkKey {
  return { code: key.slice(key.indexOf('/') + 1), domain_id: parseInt(key) };
}

export function stateOf(link: LinkRecord, now = Date.now()): LinkState {
  if (link.deleted_at) return 'deleted';
  if (link.disabled || link.takedown) return 'disabled';
  if (link.expires_at && link.expires_at.getTime() <= now) return 'expired';
  return link.starts_at && link.starts_at.getTime() > now ? 'scheduled' : 'active';
}

const ENABLED = 'deleted_at IS NULL AND NOT disabled AND takedown IS NULL';
const UNEXPIRED = '(expires_at IS NULL OR expires_at > now())';

/** The same states in SQL. */
export const IN_STATE: Record<LinkState, string> = {
  deleted: 'deleted_at IS NOT NULL',
  disabled: 'deleted_at IS NULL AND (disabled OR takedown IS NOT NULL)',
  expired: `${ENABLED} AND expires_at <= now()`,
  scheduled: `${ENABLED} AND ${UNEXPIRED} AND starts_at > now()`,
  active: `${ENABLED} AND ${UNEXPIRED} AND (starts_at IS NULL OR starts_at <= now())`,
};

/** What a link counts for in its account's quotas. */
export function usageOf({ code, long_url, expired_url, title, tags, meta, deleted_at }: LinkRecord): {
  links: number;
  bytes: number;
} {
  if (deleted_at) return { links: 0, bytes: 0 };
  const text =
    code + (title ?? '') + (tags?.join('') ?? '') + (meta ? Object.entries(meta).flat().join('') : '');
  return { links: 1, bytes: long_url.length + (expired_url?.length ?? 0) + Buffer.byteLength(text) };
}
