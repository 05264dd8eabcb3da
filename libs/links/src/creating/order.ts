import { Refusal } from '@keywell/errors';
import type { LinkRecord } from '../link-record.js';
import type { Link } from '../link-schemas.js';

/** A link that is checked, and waits to be stored. */
export interface Draft {
  link: LinkRecord;
  /** Whether the caller chose the code. If not, it is a key from the KGS. */
  isAlias: boolean;
  /**
   * Which existing link will do instead of a new one: the account's live link to the URL, or for an import the
   * one that the same row made before, in this account or, for the admin, in any.
   */
  reuse?: 'live' | 'imported' | 'imported by anyone';
  /** Set by Admission: whether no existing link did. */
  isNew?: boolean;
}

/** One request's links, which commit together. One that has failed already keeps its place. */
export interface Order {
  accountId: number;
  items: (Draft | Refusal)[];
  receipt?: { key: string; requestHash: string };
}

export type Outcome = Link | Refusal;

export function isDraft(item: Draft | Refusal): item is Draft {
  return !(item instanceof Refusal);
}

export function draftsOf(orders: Order[]): Draft[] {
  return orders.flatMap(({ items }) => items.filter(isDraft));
}

/** How orders are grouped into transactions. */
export const ORDER_LIMITS = { maxWeight: 5_000, weigh: ({ items }: Order): number => items.length };
