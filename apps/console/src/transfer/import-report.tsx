import type { ReactNode } from 'react';
import { Badge, Badges, Notice } from '../ui/notice';
import { counted, formatCount } from '../ui/numbers';
import { Facts } from '../ui/page';
import { Table } from '../ui/table';
import { withLabels } from './import-options';
import type { Report } from './import-run';

export function ImportReport({ report }: { report: Report }): ReactNode {
  const { dry_run, rows, created, unchanged, conflicts, invalid, columns, ignored_columns } = report;
  const counts = {
    Rows: rows,
    [dry_run ? 'To create' : 'Created']: created,
    'Already here': unchanged,
    Conflicts: conflicts,
    Invalid: invalid,
  };
  return (
    <>
      <Notice tone={dry_run ? 'info' : 'good'}>
        {dry_run ? 'This is a dry run. Nothing has changed yet.' : `Imported ${counted(created, 'link')}.`}
      </Notice>
      <Facts
        large
        of={Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, formatCount(count)]))}
      />
      <Facts
        of={{
          'Columns read': (
            <Badges of={Object.entries(columns).map(([field, column]) => `${column} → ${field}`)} />
          ),
          'Columns ignored': ignored_columns.length > 0 ? <Badges of={ignored_columns} /> : null,
        }}
      />
    </>
  );
}

export function RowProblems({ report: { problems, conflicts, invalid } }: { report: Report }): ReactNode {
  return (
    <>
      <Table
        label="Rows left out"
        rows={problems}
        keyOf={(problem) => problems.indexOf(problem)}
        columns={{
          'Left out': ({ line }) => `Line ${line}`,
          Outcome: ({ outcome }) =>
            outcome === 'conflict' ? (
              <Badge tone="warning">Conflict</Badge>
            ) : (
              <Badge tone="bad">Invalid</Badge>
            ),
          Why: ({ detail }) => withLabels(detail),
        }}
      />
      {conflicts + invalid > problems.length && (
        <p className="hint">These are the first {formatCount(problems.length)}.</p>
      )}
    </>
  );
}
