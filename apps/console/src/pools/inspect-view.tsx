import { ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Select } from '../ui/fields';
import { Page } from '../ui/page';
import { SearchBox } from '../ui/search-box';
import { Empty } from '../ui/states';
import { useUrlState } from '../ui/url-state';
import { KeyReport } from './key-report';
import { usePoolNames } from './pool-names';

export default function InspectView(): ReactNode {
  const [{ pool = 'default', key }, change] = useUrlState<'pool' | 'key'>();
  const pools = usePoolNames([pool]);
  return (
    <Page title="Inspect a key" summary="Find out whether a key has been issued, when, and to whom.">
      <search className="row">
        <SearchBox label="Key" value={key} onSearch={(key) => change({ key })} />
        <Select
          aria-label="Pool"
          value={pool}
          choices={pools.map((name) => [name, name])}
          onChange={({ target }) => change({ pool: target.value })}
        />
      </search>
      {key?.trim() ? (
        <KeyReport pool={pool} text={key.trim()} />
      ) : (
        <Empty icon={ScanSearch} title="Type or paste a key">
          A link's code or alias is a key too. Looking changes nothing.
        </Empty>
      )}
    </Page>
  );
}
