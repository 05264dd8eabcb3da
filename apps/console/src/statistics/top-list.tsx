import type { ReactNode } from 'react';
import { formatCount } from '../ui/numbers';

interface TopListProps<Row> {
  title: string;
  /** Most clicked first. */
  rows: Row[];
  label: (row: Row) => ReactNode;
}

export function TopList<Row extends { clicks: number }>({
  title,
  rows,
  label,
}: TopListProps<Row>): ReactNode {
  return (
    <section className="card top-list" aria-label={title}>
      <h2>{title}</h2>
      {rows.length === 0 ? (
        <p className="muted">No clicks in this range</p>
      ) : (
        <ol>
          {rows.map((row, rank) => (
            <li key={rank}>
              <span className="bar" style={{ width: `${(100 * row.clicks) / rows[0]!.clicks}%` }} />
              <span className="clip grow">{label(row)}</span>
              <span>{formatCount(row.clicks)}</span>
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}
