import type { ReactNode } from 'react';
import { useDomainChoices } from '../domains/domain-choices';
import { Button } from '../ui/button';
import { Field, LinesField, SelectField } from '../ui/fields';
import { onSubmit, type FormValues } from '../ui/form-values';
import { TIME_ZONE } from '../ui/time';
import type { ImportOptions } from './import-run';

const LABELS = {
  date_order: 'Date order',
  timezone: 'Time zone',
  encoding: 'Encoding',
  domain: 'Domain',
  map: 'Columns',
};

/** A refusal names options as REST does. */
export function withLabels(detail: string): string {
  return detail.replaceAll(
    /`(date_order|timezone|encoding|domain|map)`/g,
    (_match, name: keyof typeof LABELS) => `“${LABELS[name]}”`,
  );
}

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
          label={LABELS.date_order}
          name="date_order"
          choices={[
            ['', 'Tell from the file'],
            ['dmy', 'Day first (dmy): 31/01/2030'],
            ['mdy', 'Month first (mdy): 01/31/2030'],
          ]}
        />
        <Field
          label={LABELS.timezone}
          name="timezone"
          placeholder="UTC"
          hint={`Of dates that name none. Yours is ${TIME_ZONE}`}
        />
        <Field label={LABELS.encoding} name="encoding" placeholder="utf-8" />
        <SelectField
          label={LABELS.domain}
          name="domain"
          choices={[['', 'As the file says'], ...domains]}
          hint="For rows that name none, or an unregistered one"
        />
        <div className="across">
          <LinesField
            label={LABELS.map}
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
