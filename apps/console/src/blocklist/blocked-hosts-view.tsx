import { keepPreviousData } from '@tanstack/react-query';
import { ListX, ShieldCheck, Undo2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { byCursor, queries } from '../api/client';
import type { ReplyOf } from '../api/types';
import { ActionMenu } from '../ui/action-menu';
import { AddButton, DialogButton, useDialog } from '../ui/dialog';
import { Badges } from '../ui/notice';
import { Page } from '../ui/page';
import { SearchBox } from '../ui/search-box';
import { Empty, Loaded, ShowMore } from '../ui/states';
import { Table } from '../ui/table';
import { useUrlState } from '../ui/url-state';
import { BlockDialog, LoadFeedDialog, RemoveFeedDialog, UnblockDialog } from './blocklist-dialogs';

type BlockedHost = ReplyOf<'Blocklist_list'>['hosts'][number];

export default function BlockedHostsView(): ReactNode {
  const [{ search }, change] = useUrlState<'search'>();
  const list = queries.useInfiniteQuery(
    'get',
    '/api/admin/blocked-hosts',
    { params: { query: { search: search?.trim() || undefined } } },
    { ...byCursor, placeholderData: keepPreviousData },
  );
  const actions = (
    <>
      <DialogButton icon={Upload} opens={<LoadFeedDialog />}>
        Load a feed
      </DialogButton>
      <AddButton opens={<BlockDialog />}>Block hosts</AddButton>
    </>
  );
  return (
    <Page
      title="Blocked hosts"
      summary="No link may lead to these, or to their subdomains."
      actions={actions}
    >
      <SearchBox label="Search hosts" value={search} onSearch={(search) => change({ search })} />
      <Loaded query={list}>
        {({ pages }) => (
          <Table
            label="Blocked hosts"
            rows={pages.flatMap((page) => page.hosts)}
            keyOf={({ host }) => host}
            columns={{
              Host: ({ host }) => host,
              'Blocked by': ({ by_admin, feeds }) => (
                <Badges of={[...(by_admin ? ['Admin'] : []), ...feeds.map((feed) => `Feed: ${feed}`)]} />
              ),
            }}
            actions={(blocked) => <HostMenu blocked={blocked} />}
            empty={
              <Empty icon={ShieldCheck} title={search ? 'No blocked host matches' : 'Nothing is blocked'}>
                Block hosts by name, or load a hosts file as a feed.
              </Empty>
            }
          />
        )}
      </Loaded>
      <ShowMore of={list} />
    </Page>
  );
}

function HostMenu({ blocked: { host, by_admin, feeds } }: { blocked: BlockedHost }): ReactNode {
  const show = useDialog();
  return (
    <ActionMenu
      subject={host}
      actions={[
        {
          label: 'Unblock',
          icon: Undo2,
          run: () => show(<UnblockDialog host={host} />),
          isHidden: !by_admin,
        },
        ...feeds.map((name) => ({
          label: `Remove the feed ${name}`,
          icon: ListX,
          run: () => show(<RemoveFeedDialog name={name} />),
        })),
      ]}
    />
  );
}
