import type { ReactNode } from 'react';
import { queries } from '../api/client';
import { useMe } from '../session/session';
import { Select, type Choices } from '../ui/fields';
import { useUrlState } from '../ui/url-state';

const MAX_CHOICES = 1_000;

export function useChosenAccount(): number | undefined {
  const [{ account_id }] = useUrlState<'account_id'>();
  return account_id ? Number(account_id) : undefined;
}

/** Lets the admin choose whose data a view shows. `unset` names the choice of nobody, where there is one. */
export function AccountSelect({ unset }: { unset?: string }): ReactNode {
  const me = useMe();
  const [, change] = useUrlState<'account_id'>();
  const chosen = useChosenAccount() ?? (unset ? '' : me.id);
  const { data } = queries.useQuery(
    'get',
    '/api/admin/accounts',
    { params: { query: { limit: MAX_CHOICES } } },
    { enabled: me.admin },
  );
  if (!data) return null;
  const choices: Choices = data.accounts.map(({ id, name }) => [id, name]);
  if (unset) choices.unshift(['', unset]);
  if (!choices.some(([id]) => id === chosen)) choices.push([chosen, `Account ${chosen}`]);
  return (
    <Select
      aria-label="Account"
      choices={choices}
      value={chosen}
      onChange={({ target }) => change({ account_id: target.value })}
    />
  );
}
