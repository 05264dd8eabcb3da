import { Ban, Pencil, RefreshCw, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { queries } from '../api/client';
import type { KgsClient } from '../api/types';
import { ActionMenu } from '../ui/action-menu';
import { AddButton, useDialog } from '../ui/dialog';
import { Badge, Badges } from '../ui/notice';
import { formatCount } from '../ui/numbers';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { EditClientDialog, NewClientDialog, ReplaceTokenDialog, RevokeTokenDialog } from './client-dialogs';

export default function ClientsView(): ReactNode {
  const clients = queries.useQuery('get', '/api/admin/clients');
  return (
    <Page
      title="Clients"
      summary="Programs that lease keys over gRPC, each with its own token."
      actions={<AddButton opens={<NewClientDialog />}>New client</AddButton>}
    >
      <Loaded query={clients}>
        {({ clients }) => (
          <Table
            label="Clients"
            rows={clients}
            keyOf={({ name }) => name}
            columns={{
              Name: ({ name }) => name,
              Token: ({ revoked }) =>
                revoked ? <Badge tone="bad">Revoked</Badge> : <Badge tone="good">Active</Badge>,
              Pools: ({ pools }) => <Badges of={pools} />,
              May: ({ may_claim }) => (may_claim ? 'Lease and claim' : 'Lease'),
              'Keys a minute': ({ keys_per_minute: limit }) => (limit ? formatCount(limit) : 'No limit'),
            }}
            actions={(client) => <ClientMenu client={client} />}
            empty={
              <Empty icon={Server} title="No clients of your own">
                The URL API and the admin are built in. Add one for coupons, invites or order references.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Page>
  );
}

function ClientMenu({ client }: { client: KgsClient }): ReactNode {
  const show = useDialog();
  const { name, revoked } = client;
  return (
    <ActionMenu
      subject={name}
      actions={[
        { label: 'Edit', icon: Pencil, run: () => show(<EditClientDialog client={client} />) },
        { label: 'Replace token', icon: RefreshCw, run: () => show(<ReplaceTokenDialog name={name} />) },
        {
          label: 'Revoke token',
          icon: Ban,
          run: () => show(<RevokeTokenDialog name={name} />),
          isDangerous: true,
          isHidden: revoked,
        },
      ]}
    />
  );
}
