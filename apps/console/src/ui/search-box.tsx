import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useDebouncedCallback } from 'use-debounce';

/** Long enough that typing stays well within an account's rate limit. */
export const TYPING_PAUSE_MS = 300;

interface SearchBoxProps {
  label: string;
  value?: string;
  onSearch: (text: string) => void;
}

export function SearchBox({ label, value = '', onSearch }: SearchBoxProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const search = useDebouncedCallback((text: string) => {
    onSearch(text);
    setDraft(undefined);
  }, TYPING_PAUSE_MS);
  return (
    <div className="with-icon grow">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={draft ?? value}
        onChange={({ target }) => {
          setDraft(target.value);
          search(target.value);
        }}
      />
    </div>
  );
}
