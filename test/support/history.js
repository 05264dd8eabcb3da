// Judges what MixedLoad recorded. A call is {kind, start, end, status}, with the code, url and keys that it had.

const SUCCESSES = [200, 201, 302, 'OK'];
/** A write that ends so may have been made, or may yet be, as when a frozen instance wakes. */
const OUTAGES = [503, 'UNAVAILABLE'];
const SHOWS_WITHIN_MS = 1_000;

export const succeeded = ({ status }) => SUCCESSES.includes(status);

/** The calls that broke a promise. A visit for which `mayBeStale` holds is spared the 1 s in which a change must show. */
export function brokenPromises(history, mayBeStale = () => false) {
  const writes = new Map();
  for (const call of history) {
    if (call.kind === 'create' || call.kind === 'edit')
      writes.set(call.code, [...(writes.get(call.code) ?? []), call]);
  }
  const issued = new Set();

  function judge(call) {
    if (call.status === 404)
      return call.kind === 'stored' ? 'an acknowledged link was lost' : 'a live link was not found';
    if (!succeeded(call)) return OUTAGES.includes(call.status) ? undefined : 'an unexpected answer';
    if (call.keys?.some((key) => issued.size === issued.add(key).size)) return 'a key was issued twice';
    if (call.status !== 302) return undefined;

    const source = writes.get(call.code).find(({ url, start }) => url === call.url && start < call.end);
    if (!source) return 'a wrong destination';
    if (!succeeded(source) || mayBeStale(call)) return undefined;
    const dueBy = call.start - (call.kind === 'stored' ? 0 : SHOWS_WITHIN_MS);
    const isReplaced = writes
      .get(call.code)
      .some((write) => succeeded(write) && write.start > source.end && write.end < dueBy);
    return isReplaced ? 'an old destination' : undefined;
  }

  return history.flatMap((call) =>
    [judge(call) ?? []].flat().map((broken) => ({ broken, ...call, keys: undefined })),
  );
}
