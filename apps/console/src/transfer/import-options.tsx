import type { ReactNode } from 'react';
import { useDomainChoices } from '../domains/domain-choices';
import { Button } from '../ui/button';
import { Field, LinesField, SelectField } from '../ui/fields';
import { onSubmit, type FormValues } from '../ui/form-values';
import { TIME_ZONE } from '../ui/time';
import type { ImportOptions } from './import-run';

interface FormProps {
  isNeeded: boolean;
  isBusy: boolean;
  onCheck: (options: ImportOptions) => void;
}

export function ImportOptionsForm({ isNeeded, isBusy, onCheck }: FormProps): ReactNode {
  const domains = useDomainChoices();
  return (
    <details open={isNeeded}>
      <summary>How to read the file</summary>
      <form className="columns" onSubmit={onSubmit((values) => onCheck(readOptions(values)))}>
        <SelectField
          label="Date order"
          name="date_order"
          choices={[
            ['', 'Tell from the file'],
            ['dmy', 'Day first: 31/01/2030'],
            ['mdy', 'Month first: 01/31/2030'],
          ]}
        />
        <Field
          label="Time zone"
          name="timezone"
          placeholder="UTC"
          hint={`Of dates that name none. Yours is ${TIME_ZONE}`}
        />
        <Field label="Encoding" name="encoding" placeholder="utf-8" />
        <SelectField
          label="Domain"
          name="domain"
          choices={[['', 'As the file says'], ...domains]}
          hint="For rows that name none, or an unregistered one"
        />
        <div className="across">
          <LinesField
            label="Columns"
            name="map"
            rows={2}
            placeholder="url=Target"
            hint="field=Column, one on each line"
          />
        </div>
        <div>
          <Button type="submit" busy={isBusy}>
            Check again
          </Button>
        </div>
      </form>
    </details>
  );
}

function readOptions(values: FormValues): ImportOptions {
  const given = ['date_order', 'timezone', 'encoding', 'domain'].filter((name) => values.text(name));
  return {
    ...Object.fromEntries(given.map((name) => [name, values.text(name)])),
    map: values.list('map', /\n/),
  };
}
