import { queries } from '../api/client';

/** Every pool's name. Those in `chosen` are there before the list has loaded, so that a form can start with them. */
export function usePoolNames(chosen: string[]): string[] {
  const { data } = queries.useQuery('get', '/api/admin/pools');
  return [...new Set([...chosen, ...(data?.pools ?? []).map(({ name }) => name)])].sort();
}
