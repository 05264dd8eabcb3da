import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { queries } from '../api/client';
import { BackLink } from '../ui/back-link';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { AccountMenu } from './account-menu';
import { AccountState } from './account-state';
import { ApiKeys } from './api-keys';
import { Usage } from './usage';

export default function AccountView(): ReactNode {
  const id = Number(useParams<{ id: string }>().id);
  const query = queries.useQuery('get', '/api/admin/accounts/{id}', { params: { path: { id } } });
  const { data: account } = query;
  return (
    <Page
      title={account?.name ?? 'Account'}
      summary={
        account && (
          <>
            Account {id}, created <Time of={account.created_at} />
          </>
        )
      }
      back={<BackLink to="/accounts">Accounts</BackLink>}
      actions={
        account && (
          <>
            <AccountState account={account} />
            <AccountMenu account={account} />
          </>
        )
      }
    >
      <Loaded query={query}>
        {(account) => (
          <>
            <Usage account={account} />
            <ApiKeys accountId={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
