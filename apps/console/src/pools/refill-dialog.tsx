import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { useHangUp } from '../api/hang-up';
import { jsonLines } from '../api/json-lines';
import type { LineOf, Pool } from '../api/types';
import { CountField } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';
import { counted, formatCount } from '../ui/numbers';
import { notify } from '../ui/toasts';

export function RefillDialog({ pool }: { pool: Pool }): ReactNode {
  const nextSignal = useHangUp();
  const [progress, setProgress] = useState<{ generated: number; count: number }>();

  async function refill(values: FormValues): Promise<void> {
    const count = values.number('count')!;
    let generated = 0;
    const call = api.POST('/api/admin/pools/{pool}/refill', {
      params: { path: { pool: pool.name } },
      body: { count },
      parseAs: 'stream',
      signal: nextSignal(),
    });
    for await ({ generated } of jsonLines<LineOf<'Pools_refill'>>(call)) setProgress({ generated, count });
    notify(`Added ${counted(generated, 'key')} to ${pool.name}`);
  }

  return (
    <FormDialog
      title={`Refill ${pool.name}`}
      summary="Generates keys ahead of time. Cancelling keeps those that are already stored."
      verb="Refill"
      submit={refill}
    >
      <CountField label="Keys to add" name="count" min={1} initial={pool.high_mark || 1_000} required />
      {progress && (
        <div className="stack tight">
          <progress aria-label="Refill" value={progress.generated} max={progress.count} />
          <p className="hint">
            {formatCount(progress.generated)} of {counted(progress.count, 'key')}
          </p>
        </div>
      )}
    </FormDialog>
  );
}
