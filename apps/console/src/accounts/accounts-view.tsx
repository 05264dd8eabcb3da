import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { byCursor, queries } from '../api/client';
import { AddButton } from '../ui/dialog';
import { Page } from '../ui/page';
import { Loaded, ShowMore } from '../ui/states';
import { Table } from '../ui/table';
import { NewAccountDialog } from './account-dialogs';
import { AccountMenu } from './account-menu';
import { AccountState } from './account-state';
import { USAGE } from './usage';

export default function AccountsView(): ReactNode {
  const accounts = queries.useInfiniteQuery('get', '/api/admin/accounts', {}, byCursor);
  return (
    <Page
      title="Accounts"
      summary="Each has its own links, API keys and quotas."
      actions={<AddButton opens={<NewAccountDialog />}>New account</AddButton>}
    >
      <Loaded query={accounts}>
        {({ pages }) => (
          <Table
            label="Accounts"
            rows={pages.flatMap((page) => page.accounts)}
            keyOf={({ id }) => id}
            columns={{
              Name: ({ id, name }) => <Link href={`/accounts/${id}`}>{name}</Link>,
              State: (account) => <AccountState account={account} />,
              ...USAGE,
            }}
            actions={(account) => <AccountMenu account={account} />}
          />
        )}
      </Loaded>
      <ShowMore of={accounts} />
    </Page>
  );
}
