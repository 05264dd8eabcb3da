import type { ReactNode } from 'react';
import { queries } from '../api/client';
import type { ReplyOf } from '../api/types';
import { Badge, type Tone } from '../ui/notice';
import { Facts } from '../ui/page';
import { Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { Time } from '../ui/time';

const STATES: Record<ReplyOf<'Pools_inspect'>['state'], { label: string; meaning: string; tone?: Tone }> = {
  KEY_STATE_UNSPECIFIED: { label: 'Unknown', meaning: 'The key service did not say.' },
  KEY_STATE_NEVER_ISSUED: { label: 'Never issued', meaning: 'This pool has not given it to anyone.' },
  KEY_STATE_LEASED: {
    label: 'Leased',
    meaning: 'It is out with a client, which may not have used it yet.',
    tone: 'info',
  },
  KEY_STATE_CLAIMED: {
    label: 'Claimed',
    meaning: 'It was chosen by name, and the pool will never lease it.',
    tone: 'info',
  },
  KEY_STATE_RESERVED: { label: 'Reserved', meaning: 'It is a reserved or offensive word.', tone: 'warning' },
  KEY_STATE_SKIPPED: {
    label: 'Skipped',
    meaning: 'The pool skipped it. If a restore caused that, it may have been issued before.',
    tone: 'warning',
  },
};

export function KeyReport({ pool, text }: { pool: string; text: string }): ReactNode {
  const report = queries.useQuery('get', '/api/admin/pools/{pool}/keys/{key}', {
    params: { path: { pool, key: text } },
  });
  return (
    <Loaded query={report}>
      {({ state, lease, claims }) => (
        <>
          <div className="card padded stack" role="status">
            <div className="lines">
              <div className="row">
                <code className="figure">{text}</code>
                <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
              </div>
              <p className="muted">{STATES[state].meaning}</p>
            </div>
            {lease && <Facts of={{ Client: lease.client, When: <Time of={lease.leased_at} exact /> }} />}
          </div>
          <Table
            label="Claims"
            rows={claims}
            keyOf={({ client, scope }) => `${client} ${scope}`}
            columns={{
              Client: ({ client }) => client,
              Holder: ({ holder }) => holder,
              Scope: ({ scope }) => scope || <span className="muted">None</span>,
              When: ({ claimed_at }) => <Time of={claimed_at} exact />,
            }}
          />
        </>
      )}
    </Loaded>
  );
}
