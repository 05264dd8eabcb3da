import type { ReactNode } from 'react';
import type { UrlState } from './url-state';

type Days = UrlState<'from' | 'to'>;

export function DateRange({
  from = '',
  to = '',
  onChange,
}: Days & { onChange: (change: Days) => void }): ReactNode {
  // Half-typed years, such as 0020, are valid dates to the browser.
  const edit = (name: keyof Days, { validity, value }: HTMLInputElement): void => {
    if (validity.valid) onChange({ [name]: value });
  };
  const limits = { type: 'date', min: '1970-01-02', max: '9999-12-31' };
  return (
    <div className="date-range">
      <input
        {...limits}
        aria-label="First day"
        defaultValue={from}
        onChange={({ target }) => edit('from', target)}
      />
      <span className="muted">to</span>
      <input
        {...limits}
        aria-label="Last day"
        defaultValue={to}
        onChange={({ target }) => edit('to', target)}
      />
    </div>
  );
}
