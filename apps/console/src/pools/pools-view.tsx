import type { ReactNode } from 'react';
import { queries } from '../api/client';
import { AddButton } from '../ui/dialog';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { PoolCard } from './pool-card';
import { NewPoolDialog } from './pool-dialogs';

// Only while the tab is visible, and the admin has no rate limit.
const REFRESH_MS = 5_000;

export default function PoolsView(): ReactNode {
  const pools = queries.useQuery('get', '/api/admin/pools', {}, { refetchInterval: REFRESH_MS });
  return (
    <Page
      title="Pools"
      summary="A pool issues each of its keys at most once."
      actions={<AddButton opens={<NewPoolDialog />}>New pool</AddButton>}
    >
      <Loaded query={pools}>
        {({ pools }) => pools.map((pool) => <PoolCard key={pool.name} pool={pool} />)}
      </Loaded>
    </Page>
  );
}
