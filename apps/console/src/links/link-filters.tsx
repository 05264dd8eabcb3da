import { ListFilter } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { AccountSelect } from '../accounts/account-select';
import type { Link, QueryOf } from '../api/types';
import { useDomainChoices } from '../domains/domain-choices';
import { Button } from '../ui/button';
import { DateRange } from '../ui/date-range';
import { Select, Switch } from '../ui/fields';
import { SearchBox } from '../ui/search-box';
import { useUrlState } from '../ui/url-state';
import { STATES } from './link-state';

export type LinkFilter = Omit<QueryOf<'Links_list'>, 'limit' | 'cursor'>;

const STATE_CHOICES = Object.entries(STATES).map(([state, { label }]) => [state, label] as const);

/** The filter that the address holds, with its days in the viewer's zone. */
export function useLinkFilter(): LinkFilter {
  const [{ search, tag, domain, state, from, to, account_id, archived }] = useUrlState<keyof LinkFilter>();
  return {
    search: search?.trim() || undefined,
    tag: tag?.trim() || undefined,
    domain,
    archived,
    state: state as Link['state'] | undefined,
    from: from && startOfDay(from, 0),
    to: to && startOfDay(to, 1),
    account_id: account_id ? Number(account_id) : undefined,
  };
}

function startOfDay(day: string, daysLater: number): string {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toJSON();
}

export function LinkFilters({ children }: { children: ReactNode }): ReactNode {
  const [{ search, tag, domain = '', state = '', from, to, account_id, archived }, change] =
    useUrlState<keyof LinkFilter>();
  const domains = useDomainChoices();
  const [isAsked, setAsked] = useState(false);
  const inUse = [tag, domain, state, from ?? to, account_id, archived].filter(Boolean).length;
  const isOpen = isAsked || inUse > 0;
  const toggle = (): void => {
    setAsked(!isOpen);
    if (isOpen) change({ tag: '', domain: '', state: '', from: '', to: '', account_id: '', archived: '' });
  };
  return (
    <search className="stack tight">
      <div className="row">
        <SearchBox label="Search links" value={search} onSearch={(search) => change({ search })} />
        <Button icon={ListFilter} aria-expanded={isOpen} onClick={toggle}>
          {inUse > 0 ? 'Clear filters' : 'Filter'}
        </Button>
        {children}
      </div>
      {isOpen && (
        <div className="row filters" onFocus={() => setAsked(true)}>
          <Select
            aria-label="State"
            value={state}
            choices={[['', 'Any state'], ...STATE_CHOICES]}
            onChange={({ target }) => change({ state: target.value })}
          />
          {domains.length > 1 && (
            <Select
              aria-label="Domain"
              value={domain}
              choices={[['', 'Any domain'], ...domains]}
              onChange={({ target }) => change({ domain: target.value })}
            />
          )}
          <AccountSelect unset="Any account" />
          <SearchBox label="Tag" value={tag} onSearch={(tag) => change({ tag })} />
          <DateRange from={from} to={to} onChange={change} />
          <Switch
            label="Archived"
            checked={!!archived}
            onChange={({ target }) => change({ archived: target.checked ? 'true' : '' })}
          />
        </div>
      )}
    </search>
  );
}
