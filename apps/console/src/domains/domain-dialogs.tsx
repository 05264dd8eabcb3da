import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { BodyOf, Domain } from '../api/types';
import { usePoolNames } from '../pools/pool-names';
import { Field, SelectField } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';

export function NewDomainDialog(): ReactNode {
  return (
    <FormDialog
      title="Add a domain"
      summary="Point its DNS at Keywell. A domain can't be removed, since its codes could then change hands."
      verb="Add domain"
      done="The domain is added"
      submit={(values) =>
        api.POST('/api/admin/domains', { body: { host: values.text('host'), ...readDomain(values) } })
      }
    >
      <Field label="Host" name="host" placeholder="go.example.com" required />
      <DomainFields />
    </FormDialog>
  );
}

export function EditDomainDialog({ domain }: { domain: Domain }): ReactNode {
  const params = { path: { host: domain.host } };
  return (
    <FormDialog
      title="Edit domain"
      summary={domain.host}
      verb="Save"
      done="The domain is saved"
      submit={(values) =>
        api.PATCH('/api/admin/domains/{host}', { params, body: values.edited(readDomain(values)) })
      }
    >
      <DomainFields domain={domain} />
    </FormDialog>
  );
}

function DomainFields({ domain }: { domain?: Domain }): ReactNode {
  const pools = usePoolNames(domain?.pool ? [domain.pool] : []).map((name) => [name, name] as const);
  return (
    <>
      <SelectField
        label="Pool"
        name="pool"
        hint="Where its random codes come from"
        defaultValue={domain?.pool ?? ''}
        choices={[['', 'Standard'], ...pools]}
      />
      <Field
        label="Home page"
        name="root_url"
        inputMode="url"
        initial={domain?.root_url}
        placeholder="This console"
        hint="Where the bare domain leads"
      />
      <Field
        label="Unknown codes"
        name="not_found_url"
        inputMode="url"
        initial={domain?.not_found_url}
        placeholder="404 page"
        hint="Where a code that doesn't exist leads"
      />
      <Field
        label="Old provider"
        name="fallback_url"
        inputMode="url"
        initial={domain?.fallback_url}
        placeholder="None"
        hint="While you move in, unknown codes go there instead, with their path"
      />
    </>
  );
}

function readDomain(values: FormValues): BodyOf<'Domains_update'> {
  return {
    pool: values.optional('pool'),
    root_url: values.optional('root_url'),
    not_found_url: values.optional('not_found_url'),
    fallback_url: values.optional('fallback_url'),
  };
}
