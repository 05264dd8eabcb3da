import type { Key, ReactNode } from 'react';

interface TableProps<Row> {
  label: string;
  rows: Row[];
  keyOf: (row: Row) => Key;
  /** Each column's heading, and what it shows of a row. */
  columns: Record<string, (row: Row) => ReactNode>;
  actions?: (row: Row) => ReactNode;
  empty?: ReactNode;
}

/** On a narrow screen each row becomes a block of labelled lines. */
export function Table<Row>({ label, rows, keyOf, columns, actions, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0) return empty;
  return (
    <div className="card">
      <table aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
            {actions && (
              <th scope="col">
                <span className="unseen">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([name, cell]) => (
                <td key={name} data-label={name}>
                  <bdi>{cell(row)}</bdi>
                </td>
              ))}
              {actions && <td className="actions">{actions(row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
