/**
 * SQL that runs a subquery with a LIMIT or an aggregate once for each row to its left. That pins the plan to
 * index look-ups, however stale the statistics are.
 *
 * On Citus every shard runs it, so the caller must be content with an answer from each. Citus allows that only
 * one level down, and the ORDER BY, which costs nothing, keeps the planner from merging the two levels.
 */
export function lookUp(subquery: string): string {
  return `LATERAL (SELECT * FROM (${subquery}) AS found ORDER BY 0 + 0)`;
}
