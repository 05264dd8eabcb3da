import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import type { Pool } from '../api/types';
import { CountField, Field, SelectField, type Choices } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';

const ALPHABETS: Choices = [
  ['base62', 'Base62: digits and letters'],
  ['base58', 'Base58: no look-alikes'],
  ['base36', 'Base36: lower case'],
  ['crockford32', 'Crockford: easy to type'],
  ['digits', 'Digits'],
  ['', 'Your own characters…'],
];

export function NewPoolDialog(): ReactNode {
  const [preset, setPreset] = useState('base62');
  const create = (values: FormValues): Promise<unknown> =>
    api.POST('/api/admin/pools', {
      body: {
        name: values.text('name'),
        alphabet: preset || values.text('characters'),
        length: values.number('length')!,
      },
    });
  return (
    <FormDialog
      title="New pool"
      summary="Its alphabet and length never change."
      verb="Create pool"
      done="The pool is created"
      submit={create}
    >
      <Field
        label="Name"
        name="name"
        placeholder="coupons"
        hint="Lower-case letters, digits, - and _"
        required
      />
      <div className="columns">
        <SelectField
          label="Alphabet"
          choices={ALPHABETS}
          value={preset}
          onChange={({ target }) => setPreset(target.value)}
        />
        <CountField label="Length" name="length" initial={10} required />
      </div>
      {!preset && (
        <Field
          label="Characters"
          name="characters"
          hint="2 to 94 visible ASCII characters, none repeated"
          required
        />
      )}
    </FormDialog>
  );
}

export function PoolSettingsDialog({ pool }: { pool: Pool }): ReactNode {
  const save = (values: FormValues): Promise<unknown> =>
    api.PATCH('/api/admin/pools/{pool}', {
      params: { path: { pool: pool.name } },
      body: values.edited({
        low_mark: values.number('low_mark')!,
        high_mark: values.number('high_mark')!,
        restore_skip: values.number('restore_skip')!,
      }),
    });
  return (
    <FormDialog title="Pool settings" summary={pool.name} verb="Save" done="The pool is saved" submit={save}>
      <div className="columns">
        <CountField
          label="Low mark"
          name="low_mark"
          initial={pool.low_mark}
          hint="It refills itself below this"
          required
        />
        <CountField
          label="High mark"
          name="high_mark"
          initial={pool.high_mark}
          hint="It refills itself up to this"
          required
        />
      </div>
      <CountField
        label="Restore skip"
        name="restore_skip"
        initial={pool.restore_skip}
        hint="Keys to skip after a restore or failover. At 0 it pauses instead"
        required
      />
    </FormDialog>
  );
}

export function SkipAheadDialog({ pool: { name } }: { pool: Pool }): ReactNode {
  return (
    <FormDialog
      title={`Skip ahead in ${name}?`}
      summary="This gives up the pool's next keys for good, and resumes it if it is paused."
      verb="Skip keys"
      done="The pool has skipped ahead"
      isDangerous
      submit={(values) =>
        api.POST('/api/admin/pools/{pool}/skip', {
          params: { path: { pool: name } },
          body: { count: values.number('count')! },
        })
      }
    >
      <CountField
        label="Keys to skip"
        name="count"
        hint="After a restore, more than were leased since the backup"
        required
      />
    </FormDialog>
  );
}
