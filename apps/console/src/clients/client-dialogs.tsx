import type { ReactNode } from 'react';
import { api, replyTo } from '../api/client';
import type { BodyOf, KgsClient } from '../api/types';
import { usePoolNames } from '../pools/pool-names';
import { CountField, Field, Switch } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';
import { SecretDialog } from '../ui/secret-dialog';

export function NewClientDialog(): ReactNode {
  return (
    <FormDialog
      title="New client"
      verb="Create client"
      submit={(values) =>
        showToken(
          api.POST('/api/admin/clients', { body: { name: values.text('name'), ...readClient(values) } }),
        )
      }
    >
      <Field
        label="Name"
        name="name"
        placeholder="shop"
        hint="Lower-case letters, digits, - and _"
        required
      />
      <ClientFields />
    </FormDialog>
  );
}

export function EditClientDialog({ client }: { client: KgsClient }): ReactNode {
  const params = { path: { name: client.name } };
  return (
    <FormDialog
      title="Edit client"
      summary={client.name}
      verb="Save"
      done="The client is saved"
      submit={(values) => api.PATCH('/api/admin/clients/{name}', { params, body: readClient(values) })}
    >
      <ClientFields client={client} />
    </FormDialog>
  );
}

export function ReplaceTokenDialog({ name }: { name: string }): ReactNode {
  return (
    <FormDialog
      title={`Replace the token of ${name}?`}
      summary="The present one stops working within a second. The client keeps its claims."
      verb="Replace token"
      submit={() => showToken(api.POST('/api/admin/clients/{name}/token', { params: { path: { name } } }))}
    />
  );
}

export function RevokeTokenDialog({ name }: { name: string }): ReactNode {
  return (
    <FormDialog
      title={`Revoke the token of ${name}?`}
      summary="The client gets no more keys until you give it a new token."
      verb="Revoke token"
      done="The token is revoked"
      isDangerous
      submit={() => api.DELETE('/api/admin/clients/{name}/token', { params: { path: { name } } })}
    />
  );
}

async function showToken(call: Promise<{ data?: { token: string } }>): Promise<ReactNode> {
  return <SecretDialog title="The client's token" secret={(await replyTo(call)).token} />;
}

function ClientFields({ client }: { client?: KgsClient }): ReactNode {
  const chosen = client?.pools ?? ['default'];
  const pools = usePoolNames(chosen);
  return (
    <>
      <fieldset>
        <legend>Pools</legend>
        {pools.map((pool) => (
          <label key={pool} className="choice">
            <input type="checkbox" name="pools" value={pool} defaultChecked={chosen.includes(pool)} /> {pool}
          </label>
        ))}
      </fieldset>
      <CountField
        label="Keys a minute"
        name="keys_per_minute"
        initial={client?.keys_per_minute || null}
        placeholder="No limit"
      />
      <Switch label="May claim keys of its choice" name="may_claim" defaultChecked={client?.may_claim} />
    </>
  );
}

function readClient(values: FormValues): BodyOf<'KgsClients_update'> {
  const pools = values.all('pools');
  // The server would read none as "leave them as they are".
  if (pools.length === 0) throw new Error('Choose at least one pool');
  return {
    pools,
    may_claim: values.flag('may_claim'),
    keys_per_minute: values.number('keys_per_minute') ?? 0,
  };
}
