import { queries } from '../api/client';
import type { Choices } from '../ui/fields';

/** The short domains, with the default one first. */
export function useDomainChoices(): Choices {
  const { data } = queries.useQuery('get', '/api/domains', {}, { staleTime: 300_000 });
  return (data?.domains ?? [])
    .toSorted((a, b) => Number(b.is_default) - Number(a.is_default))
    .map(({ host }) => [host, host]);
}
