import { LRUCache } from 'lru-cache';

/**
 * Remembers up to 10,000 reads for half a second, so that a change made by any process is in force within
 * one. Concurrent reads of a key share one load, and a load that throws is not remembered.
 */
export function recentReads<Value extends object>(
  load: (key: string) => Promise<Value>,
): LRUCache<string, Value> {
  return new LRUCache({ max: 10_000, ttl: 500, ignoreFetchAbort: true, fetchMethod: (key) => load(key) });
}
