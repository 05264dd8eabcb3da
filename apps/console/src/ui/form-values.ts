import type { SubmitEvent } from 'react';

/** What a form held when it was submitted, in the types that the API takes. An empty field is null. */
export class FormValues {
  private readonly data: FormData;

  constructor(private readonly form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  text(name: string): string {
    return this.all(name)[0]?.trim() ?? '';
  }

  optional(name: string): string | null {
    return this.text(name) || null;
  }

  number(name: string): number | null {
    return this.text(name) ? Number(this.text(name)) : null;
  }

  /** A local time, as UTC. */
  time(name: string): string | null {
    return this.text(name) ? new Date(this.text(name)).toISOString() : null;
  }

  flag(name: string): boolean {
    return this.data.has(name);
  }

  list(name: string, separator = /[\s,]+/): string[] {
    return this.text(name)
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  }

  all(name: string): string[] {
    return this.data.getAll(name).filter((value) => typeof value === 'string');
  }

  file(name: string): File {
    return this.data.get(name) as File;
  }

  /** Keeps the fields that were edited, so that a save can't undo someone else's, or round off a time. */
  edited<Body extends object>(body: Body): Partial<Body> {
    const entries = Object.entries(body).filter(([name]) => isEdited(this.form.elements.namedItem(name)));
    return Object.fromEntries(entries) as Partial<Body>;
  }
}

function isEdited(control: unknown): boolean {
  if (control instanceof HTMLSelectElement) return !control.selectedOptions[0]?.defaultSelected;
  const { type, checked, defaultChecked, value, defaultValue } = control as HTMLInputElement;
  return type === 'checkbox' ? checked !== defaultChecked : value !== defaultValue;
}

export function onSubmit(
  handle: (values: FormValues) => void,
): (event: SubmitEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    handle(new FormValues(event.currentTarget));
  };
}
