import type { ReactNode } from 'react';
import { queries } from '../api/client';
import { AddButton, DialogButton } from '../ui/dialog';
import { Badge } from '../ui/notice';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { EditDomainDialog, NewDomainDialog } from './domain-dialogs';

export default function DomainsView(): ReactNode {
  const domains = queries.useQuery('get', '/api/domains');
  return (
    <Page
      title="Domains"
      summary="Each short domain has codes of its own."
      actions={<AddButton opens={<NewDomainDialog />}>Add domain</AddButton>}
    >
      <Loaded query={domains}>
        {({ domains }) => (
          <Table
            label="Domains"
            rows={domains}
            keyOf={({ id }) => id}
            columns={{
              Host: ({ host, is_default }) => (
                <>
                  {host} {is_default && <Badge tone="info">Default</Badge>}
                </>
              ),
              Pool: ({ pool }) => pool ?? <span className="muted">Standard</span>,
              'Home page': ({ root_url }) => root_url ?? <span className="muted">This console</span>,
              'Unknown codes': ({ fallback_url, not_found_url }) =>
                fallback_url ? (
                  <>
                    {fallback_url} <Badge>Old provider</Badge>
                  </>
                ) : (
                  (not_found_url ?? <span className="muted">404 page</span>)
                ),
            }}
            actions={(domain) => (
              <DialogButton
                look="quiet"
                aria-label={`Edit ${domain.host}`}
                opens={<EditDomainDialog domain={domain} />}
              >
                Edit
              </DialogButton>
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}
