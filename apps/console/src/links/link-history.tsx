import type { ReactNode } from 'react';
import { byCursor, queries } from '../api/client';
import type { ReplyOf } from '../api/types';
import { Loaded, ShowMore } from '../ui/states';
import { Time } from '../ui/time';
import { paramsOf, type LinkName } from './link-address';

type Change = ReplyOf<'Links_history'>['changes'][number];

const ACTIONS: Record<Change['action'], string> = {
  created: 'Created',
  edited: 'Edited',
  deleted: 'Deleted',
  purged: 'Purged',
};

const FIELDS: Record<string, string> = {
  long_url: 'Destination',
  title: 'Title',
  tags: 'Tags',
  meta: 'Metadata',
  starts_at: 'Starts',
  expires_at: 'Expires',
  expired_url: 'After expiry',
  redirect_status: 'Redirect',
  forward_query: 'Passes query on',
  disabled: 'Disabled',
  archived: 'Archived',
  takedown: 'Taken down by',
};

export function LinkHistory({ name }: { name: LinkName }): ReactNode {
  const history = queries.useInfiniteQuery(
    'get',
    '/api/links/{code}/history',
    { params: paramsOf(name) },
    byCursor,
  );
  return (
    <Loaded query={history}>
      {({ pages }) => (
        <>
          <ol className="card history" aria-label="History">
            {pages
              .flatMap((page) => page.changes)
              .map((change) => (
                <Entry key={change.version} change={change} />
              ))}
          </ol>
          <ShowMore of={history} />
        </>
      )}
    </Loaded>
  );
}

function Entry({ change: { action, actor, changed_at, before, after } }: { change: Change }): ReactNode {
  return (
    <li className="stack tight">
      <div className="row">
        <p className="grow">
          <span className="strong">{ACTIONS[action]}</span> by <bdi>{actor}</bdi>
        </p>
        <span className="hint">
          <Time of={changed_at} exact />
        </span>
      </div>
      {Object.entries(FIELDS)
        .filter(([field]) => field in after)
        .map(([field, label]) => (
          <p key={field} className="difference">
            <span className="muted">{label}</span>
            <span>
              <del>{shown(field, before[field])}</del> → <ins>{shown(field, after[field])}</ins>
            </span>
          </p>
        ))}
    </li>
  );
}

function shown(field: string, value: unknown): ReactNode {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return field.endsWith('_at') ? <Time of={value} exact /> : value;
  const items = Array.isArray(value) ? value : Object.entries(value ?? {}).map((entry) => entry.join('='));
  return items.join(', ') || 'none';
}
