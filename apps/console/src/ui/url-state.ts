import { navigate, useSearch } from 'wouter/use-browser-location';

export type UrlState<Name extends string> = Partial<Record<Name, string>>;

/** A view's settings, kept in its address so that they can be shared and survive a reload. Empty removes one. */
export function useUrlState<Name extends string>(): [UrlState<Name>, (change: UrlState<Name>) => void] {
  const state = Object.fromEntries(new URLSearchParams(useSearch())) as UrlState<Name>;
  return [state, changeAddress];
}

function changeAddress(change: UrlState<string>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(change)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  navigate(url, { replace: true });
}
