import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, queries, replyTo } from '../api/client';
import type { ApiKey } from '../api/types';
import { useMe } from '../session/session';
import { AddButton, DialogButton } from '../ui/dialog';
import { Field, Switch } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';
import { Badge } from '../ui/notice';
import { Section } from '../ui/page';
import { SecretDialog } from '../ui/secret-dialog';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { Time } from '../ui/time';

export function ApiKeys({ accountId }: { accountId: number }): ReactNode {
  const mayWrite = !useMe().read_only;
  const keys = queries.useQuery('get', '/api/keys', { params: { query: { account_id: accountId } } });
  return (
    <Section
      title="Keys"
      actions={mayWrite && <AddButton opens={<NewKeyDialog accountId={accountId} />}>New key</AddButton>}
    >
      <Loaded query={keys}>
        {({ api_keys }) => (
          <Table
            label="API keys"
            rows={api_keys}
            keyOf={({ id }) => id}
            columns={{
              Name: ({ name }) => name,
              Access: ({ read_only }) => <Badge>{read_only ? 'Read only' : 'Read and write'}</Badge>,
              Created: ({ created_at }) => <Time of={created_at} />,
            }}
            actions={(key) =>
              mayWrite && (
                <DialogButton
                  look="quiet"
                  aria-label={`Revoke ${key.name}`}
                  opens={<RevokeDialog apiKey={key} />}
                >
                  Revoke
                </DialogButton>
              )
            }
            empty={
              <Empty icon={KeyRound} title="No API keys">
                A key lets a program, or a person here, act for this account.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}

function NewKeyDialog({ accountId }: { accountId: number }): ReactNode {
  async function create(values: FormValues): Promise<ReactNode> {
    const body = { name: values.text('name'), read_only: values.flag('read_only'), account_id: accountId };
    const { api_key } = await replyTo(api.POST('/api/keys', { body }));
    return <SecretDialog title="The new API key" secret={api_key} />;
  }
  return (
    <FormDialog title="New API key" verb="Create key" submit={create}>
      <Field label="Name" name="name" placeholder="What will use it" required />
      <Switch label="Read only" name="read_only" />
    </FormDialog>
  );
}

function RevokeDialog({ apiKey: { id, name } }: { apiKey: ApiKey }): ReactNode {
  return (
    <FormDialog
      title={`Revoke ${name}?`}
      summary="It stops working within a second, and whoever signed in with it is signed out."
      verb="Revoke key"
      done="The key is revoked"
      isDangerous
      submit={() => api.DELETE('/api/keys/{id}', { params: { path: { id } } })}
    />
  );
}
