import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queries } from '../api/client';
import { apiUrlOf, paramsOf, type LinkName } from '../links/link-address';
import { Loaded } from '../ui/states';
import { useStatsQuery } from './period';
import { StatsControls } from './stats-controls';
import { StatsReport } from './stats-report';

export function LinkStatistics({ name }: { name: LinkName }): ReactNode {
  const query = { ...useStatsQuery(), domain: name.domain };
  const stats = queries.useQuery(
    'get',
    '/api/links/{code}/stats',
    { params: { ...paramsOf(name), query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <>
      <StatsControls csvUrl={apiUrlOf(name, 'stats', { ...query, format: 'csv' })} />
      <Loaded query={stats}>{(stats) => <StatsReport stats={stats} ofBots={!!query.bots} />}</Loaded>
    </>
  );
}
