import { keepPreviousData } from '@tanstack/react-query';
import { Link2, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { byCursor, queries } from '../api/client';
import { useMe } from '../session/session';
import { ExportMenu } from '../transfer/export-menu';
import { Page } from '../ui/page';
import { Empty, Loaded, ShowMore } from '../ui/states';
import { LinkFilters, useLinkFilter } from './link-filters';
import { LinkList } from './link-list';
import { ShortenForm } from './shorten-form';

const PAGE_SIZE = 100;

export default function LinksView(): ReactNode {
  const { read_only } = useMe();
  const filter = useLinkFilter();
  const list = queries.useInfiniteQuery(
    'get',
    '/api/links',
    { params: { query: { ...filter, limit: PAGE_SIZE } } },
    {
      ...byCursor,
      placeholderData: keepPreviousData,
      // A refresh costs a request for each page scrolled, so a long list is dropped instead.
      gcTime: 0,
      refetchOnReconnect: false,
      refetchOnWindowFocus: ({ state }) => state.data?.pages.length === 1,
    },
  );
  const canLoadMore = list.hasNextPage && !list.isFetching && !list.isError;
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty icon={SearchX} title="No links match">
      Try other words, or fewer filters.
    </Empty>
  ) : (
    <Empty icon={Link2} title="No links yet">
      {read_only
        ? "This account's links will show here."
        : 'Paste a URL above and press Enter to make the first.'}
    </Empty>
  );
  return (
    <Page title="Links">
      {!read_only && <ShortenForm />}
      <LinkFilters>
        <ExportMenu filter={filter} />
      </LinkFilters>
      <Loaded query={list}>
        {({ pages }) => {
          const links = pages.flatMap((page) => page.links);
          return links.length === 0 ? (
            empty
          ) : (
            <LinkList links={links} loadMore={canLoadMore ? list.fetchNextPage : undefined} />
          );
        }}
      </Loaded>
      <ShowMore of={list} />
    </Page>
  );
}
