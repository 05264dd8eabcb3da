import type { ReactNode } from 'react';
import { api, replyTo } from '../api/client';
import type { Account, BodyOf } from '../api/types';
import { CountField, Field } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';
import { SecretDialog } from '../ui/secret-dialog';

export function NewAccountDialog(): ReactNode {
  async function create(values: FormValues): Promise<ReactNode> {
    const account = readAccount(values);
    const body = { ...values.edited(account), name: account.name };
    const { api_key } = await replyTo(api.POST('/api/admin/accounts', { body }));
    return <SecretDialog title="The account's first API key" secret={api_key} />;
  }
  return (
    <FormDialog title="New account" verb="Create account" submit={create}>
      <AccountFields />
    </FormDialog>
  );
}

export function EditAccountDialog({ account }: { account: Account }): ReactNode {
  return (
    <FormDialog
      title="Edit account"
      verb="Save"
      done="The account is saved"
      submit={(values) => update(account, values.edited(readAccount(values)))}
    >
      <AccountFields account={account} />
    </FormDialog>
  );
}

export function SuspensionDialog({ account }: { account: Account }): ReactNode {
  const { suspended, name } = account;
  const verb = suspended ? 'Resume' : 'Suspend';
  return (
    <FormDialog
      title={`${verb} ${name}?`}
      summary={
        suspended ? 'Its API keys will work again.' : 'Its API keys stop working. Its links still redirect.'
      }
      verb={`${verb} account`}
      isDangerous={!suspended}
      submit={() => update(account, { suspended: !suspended })}
    />
  );
}

function update({ id }: Account, body: BodyOf<'Accounts_update'>): Promise<unknown> {
  return api.PATCH('/api/admin/accounts/{id}', { params: { path: { id } }, body });
}

function AccountFields({ account }: { account?: Account }): ReactNode {
  return (
    <>
      <Field label="Name" name="name" initial={account?.name} required />
      <div className="columns">
        <CountField label="Most links" name="max_links" initial={account?.max_links} placeholder="No limit" />
        <CountField label="Most bytes" name="max_bytes" initial={account?.max_bytes} placeholder="No limit" />
      </div>
      <CountField
        label="Requests a minute"
        name="requests_per_minute"
        min={1}
        initial={account?.requests_per_minute}
        placeholder={account ? 'No limit' : "The server's default"}
      />
    </>
  );
}

function readAccount(values: FormValues): BodyOf<'Accounts_create'> {
  return {
    name: values.text('name'),
    max_links: values.number('max_links'),
    max_bytes: values.number('max_bytes'),
    requests_per_minute: values.number('requests_per_minute'),
  };
}
