import { useId, type ComponentProps, type ReactNode } from 'react';

interface Labelling {
  label: string;
  hint?: ReactNode;
}

interface LabelledProps extends Labelling {
  children: (control: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p className="hint" id={`${id}-hint`} aria-live="polite">
          {hint}
        </p>
      )}
    </div>
  );
}

type FieldProps = Labelling &
  Omit<ComponentProps<'input'>, 'defaultValue'> & { initial?: string | number | null };

export function Field({ label, hint, initial, ...input }: FieldProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => (
        <input
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          defaultValue={initial ?? undefined}
          {...control}
          {...input}
        />
      )}
    </Labelled>
  );
}

export function CountField(props: FieldProps): ReactNode {
  return <Field type="number" min={0} {...props} />;
}

export function LinesField({ label, hint, ...textarea }: Labelling & ComponentProps<'textarea'>): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => <textarea rows={4} spellCheck={false} {...control} {...textarea} />}
    </Labelled>
  );
}

export type Choices = (readonly [value: string | number, label: string])[];

type SelectProps = ComponentProps<'select'> & { choices: Choices };

export function Select({ choices, ...select }: SelectProps): ReactNode {
  return (
    <select {...select}>
      {choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField({ label, hint, ...select }: Labelling & SelectProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => <Select {...control} {...select} />}
    </Labelled>
  );
}

export function Switch({ label, ...input }: { label: string } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="choice">
      <input type="checkbox" role="switch" {...input} /> {label}
    </label>
  );
}
