import { useState, type ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { queries } from '../api/client';
import { messageOf } from '../api/failure';
import { Field } from '../ui/fields';
import { TYPING_PAUSE_MS } from '../ui/search-box';

export function AliasField({ domain }: { domain?: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const [alias] = useDebounce(typed, TYPING_PAUSE_MS);
  // A browser reads these as steps in the path, so the server can't be asked about them.
  const isDots = /^\.\.?$/.test(alias);
  const { data, error } = queries.useQuery(
    'get',
    '/api/aliases/{alias}',
    { params: { path: { alias }, query: { domain } } },
    { enabled: alias !== '' && !isDots, gcTime: 0 },
  );

  function verdict(): ReactNode {
    if (!typed) return 'Leave it empty for a random code';
    if (typed === alias && isDots) return <span className="bad">An alias can't start with a dot</span>;
    if (typed !== alias || !(data ?? error)) return 'Checking…';
    if (data?.available) return <span className="good">Available</span>;
    return <span className="bad">{data?.problem?.detail ?? messageOf(error)}</span>;
  }

  return (
    <Field
      label="Alias"
      name="custom_alias"
      placeholder="spring-sale"
      hint={verdict()}
      aria-invalid={data?.available === false}
      onChange={({ target }) => setTyped(target.value.trim())}
    />
  );
}
