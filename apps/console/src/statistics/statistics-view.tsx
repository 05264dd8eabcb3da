import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { AccountSelect, useChosenAccount } from '../accounts/account-select';
import { queries, urlOf } from '../api/client';
import { labelOf, pageOf } from '../links/link-address';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { useStatsQuery } from './period';
import { StatsControls } from './stats-controls';
import { StatsReport } from './stats-report';
import { TopList } from './top-list';

export default function StatisticsView(): ReactNode {
  const query = { ...useStatsQuery(), account_id: useChosenAccount() };
  const stats = queries.useQuery(
    'get',
    '/api/stats',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Page title="Statistics">
      <StatsControls csvUrl={urlOf('/api/stats', { ...query, format: 'csv' })}>
        <AccountSelect />
      </StatsControls>
      <Loaded query={stats}>
        {(stats) => (
          <StatsReport stats={stats} ofBots={!!query.bots}>
            <TopList
              title="Top links"
              rows={stats.top_links}
              label={(link) => <Link href={pageOf(link)}>{labelOf(link)}</Link>}
            />
          </StatsReport>
        )}
      </Loaded>
    </Page>
  );
}
