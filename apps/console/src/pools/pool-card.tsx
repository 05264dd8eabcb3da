import { FastForward, RefreshCw, SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pool } from '../api/types';
import { ActionMenu } from '../ui/action-menu';
import { DialogButton, useDialog } from '../ui/dialog';
import { Badge, Notice, type Tone } from '../ui/notice';
import { formatCount, formatShare, formatShort } from '../ui/numbers';
import { Facts } from '../ui/page';
import { formatDuration } from '../ui/time';
import { PoolSettingsDialog, SkipAheadDialog } from './pool-dialogs';
import { RefillDialog } from './refill-dialog';

const STATES: Record<Pool['state'], [string, Tone]> = {
  POOL_STATE_UNSPECIFIED: ['Unknown', 'info'],
  POOL_STATE_ACTIVE: ['Active', 'good'],
  POOL_STATE_NEARLY_EXHAUSTED: ['Nearly exhausted', 'warning'],
  POOL_STATE_EXHAUSTED: ['Exhausted', 'bad'],
  POOL_STATE_PAUSED: ['Paused', 'bad'],
};

export function PoolCard({ pool }: { pool: Pool }): ReactNode {
  const show = useDialog();
  const { name, unused, low_mark, high_mark, seconds_until_exhausted: timeLeft } = pool;
  const [state, tone] = STATES[pool.state];
  return (
    <section className="card padded stack" aria-label={name}>
      <div className="line">
        <div className="lines grow">
          <div className="row">
            <h2>{name}</h2>
            <Badge tone={tone}>{state}</Badge>
          </div>
          <p className="hint" title={pool.alphabet}>
            {pool.length} characters, base {pool.alphabet.length}
          </p>
        </div>
        <DialogButton icon={RefreshCw} opens={<RefillDialog pool={pool} />}>
          Refill
        </DialogButton>
        <ActionMenu
          subject={name}
          actions={[
            {
              label: 'Settings',
              icon: SlidersHorizontal,
              run: () => show(<PoolSettingsDialog pool={pool} />),
            },
            {
              label: 'Skip ahead',
              icon: FastForward,
              run: () => show(<SkipAheadDialog pool={pool} />),
              isDangerous: true,
            },
          ]}
        />
      </div>
      <Notice tone={tone}>{pool.advice}</Notice>
      <div className="stack tight">
        <div className="row baseline">
          <p>
            <span className="figure">{formatCount(unused)}</span> <span className="muted">keys ready</span>
          </p>
          <p className="hint">
            Refills to {formatShort(high_mark)} below {formatShort(low_mark)}
          </p>
        </div>
        <progress
          aria-label="Level"
          value={unused}
          max={Math.max(high_mark, unused, 1)}
          data-low={unused < low_mark}
        />
      </div>
      <Facts
        of={{
          'Lease rate': formatRate(pool.lease_rate),
          'Exhausted in':
            pool.remaining === 0
              ? 'Already'
              : timeLeft === undefined
                ? 'Not being leased'
                : formatDuration(timeLeft),
          'Key space used': `${formatShare(pool.used_share)} of ${formatShort(pool.capacity)}`,
          Leased: formatCount(pool.leased),
          Claimed: formatCount(pool.claimed),
          Skipped: formatCount(pool.skipped),
        }}
      />
    </section>
  );
}

function formatRate(perSecond: number): string {
  return perSecond < 1 ? `${formatCount(perSecond * 3_600)} an hour` : `${formatShort(perSecond)} a second`;
}
