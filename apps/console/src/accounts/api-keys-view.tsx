import type { ReactNode } from 'react';
import { queries } from '../api/client';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { ApiKeys } from './api-keys';
import { Usage } from './usage';

export default function ApiKeysView(): ReactNode {
  const me = queries.useQuery('get', '/api/me');
  return (
    <Page title="API keys" summary="This account's usage, and the keys that act for it.">
      <Loaded query={me}>
        {(account) => (
          <>
            <Usage account={account} />
            <ApiKeys accountId={account.id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
