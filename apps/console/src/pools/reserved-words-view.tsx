import { useMutation } from '@tanstack/react-query';
import { WholeWord, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, queries } from '../api/client';
import { IconButton } from '../ui/button';
import { AddButton } from '../ui/dialog';
import { LinesField } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import { Badges } from '../ui/notice';
import { counted } from '../ui/numbers';
import { Page, Section } from '../ui/page';
import { SearchBox } from '../ui/search-box';
import { Empty, Loaded } from '../ui/states';
import { notify, notifyFailure } from '../ui/toasts';
import { useUrlState } from '../ui/url-state';

const MAX_SHOWN = 300;

export default function ReservedWordsView(): ReactNode {
  const [{ search = '' }, change] = useUrlState<'search'>();
  const list = queries.useQuery('get', '/api/admin/reserved-words');
  const matching = (words: string[]): string[] => words.filter((word) => word.includes(search.toLowerCase()));
  return (
    <Page
      title="Reserved words"
      summary="No pool leases these, and nobody can claim them, in any letter case."
      actions={<AddButton opens={<ReserveDialog />}>Reserve words</AddButton>}
    >
      <SearchBox label="Search words" value={search} onSearch={(search) => change({ search })} />
      <Loaded query={list}>
        {({ words, built_in }) => (
          <>
            <AddedWords
              words={matching(words)}
              whenNone={search ? 'None of your words match' : 'No words of your own'}
            />
            {matching(built_in).length > 0 && (
              <Section title="Built in" summary="Always reserved, as are offensive words.">
                <Badges of={matching(built_in)} />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function AddedWords({ words, whenNone }: { words: string[]; whenNone: string }): ReactNode {
  const { mutate: free } = useMutation({
    mutationFn: (word: string) =>
      api.DELETE('/api/admin/reserved-words/{word}', { params: { path: { word } } }),
    onSuccess: (_reply, word) => notify(`“${word}” is no longer reserved`),
    onError: notifyFailure,
  });
  if (words.length === 0)
    return (
      <Empty icon={WholeWord} title={whenNone}>
        Reserve brand names, or paths that you will need later.
      </Empty>
    );
  return (
    <ul className="card padded row" aria-label="Your words">
      {words.slice(0, MAX_SHOWN).map((word) => (
        <li key={word} className="chip">
          <bdi className="clip">{word}</bdi>
          <IconButton icon={X} label={`Free ${word}`} onClick={() => free(word)} />
        </li>
      ))}
      {words.length > MAX_SHOWN && (
        <li className="hint">Search to find {counted(words.length - MAX_SHOWN, 'more word')}</li>
      )}
    </ul>
  );
}

function ReserveDialog(): ReactNode {
  return (
    <FormDialog
      title="Reserve words"
      summary="Links that already use one keep it."
      verb="Reserve"
      done="The words are reserved"
      submit={(values) => api.POST('/api/admin/reserved-words', { body: { words: values.list('words') } })}
    >
      <LinesField label="Words" name="words" hint="Separated by spaces, commas or lines" required />
    </FormDialog>
  );
}
