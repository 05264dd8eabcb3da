import { Refusal } from '@keywell/errors';
import type { ImportOutcome } from '@keywell/links';
import type { Columns } from './columns.js';
import { toCsv } from './csv-text.js';
import type { Row, Table } from './reading/table.js';
import type { ImportCounts, ImportEvent, ImportPlan, ImportQuery, RowProblem } from './transfer-schemas.js';

const MAX_SUMMARY_PROBLEMS = 1_000;

/** Rows with an outcome for each of their links. */
export type Batch = { row: Row; outcomes: ImportOutcome[] }[];

/** Tells an import's caller what it found and how far it is. */
export class ImportReporter {
  private readonly plan: ImportPlan;
  private readonly counts: ImportCounts = { rows: 0, created: 0, unchanged: 0, conflicts: 0, invalid: 0 };
  private readonly problems: RowProblem[] = [];
  /** The input's own short_url column, or else one more. */
  private readonly shortUrlPlace: number;

  constructor(
    private readonly query: ImportQuery,
    private readonly table: Table,
    { places, ignored }: Columns,
    rows: number,
  ) {
    const { header } = table;
    const columns = Object.fromEntries(
      Object.entries(places).map(([field, place]) => [field, header[place] ?? field]),
    );
    this.plan = { rows, columns, ignored_columns: ignored };
    this.shortUrlPlace = header.includes('short_url') ? header.indexOf('short_url') : header.length;
  }

  *start(): Generator<ImportEvent> {
    yield { type: 'plan', ...this.plan };
    if (this.query.echo) yield this.echo([[this.table.header, 'short_url']]);
  }

  *add(batch: Batch): Generator<ImportEvent> {
    for (const { row, outcomes } of batch) {
      for (const outcome of outcomes) {
        if (outcome instanceof Refusal) yield { type: 'problem', ...this.note(row, outcome) };
        else this.counts[outcome.outcome]++;
      }
    }
    this.counts.rows += batch.length;
    if (this.query.echo)
      yield this.echo(
        batch.map(({ row, outcomes: [first] }) => [
          row.cells,
          first instanceof Refusal ? undefined : first?.shortUrl,
        ]),
      );
    yield { type: 'progress', ...this.counts };
  }

  summary(): ImportEvent {
    return {
      type: 'summary',
      dry_run: this.query.dry_run,
      ...this.plan,
      ...this.counts,
      problems: this.problems,
    };
  }

  private note({ line }: Row, { kind, code, message }: Refusal): RowProblem {
    const problem: RowProblem = {
      line,
      outcome: kind === 'conflict' ? 'conflict' : 'invalid',
      code,
      detail: message,
    };
    this.counts[kind === 'conflict' ? 'conflicts' : 'invalid']++;
    if (this.problems.length < MAX_SUMMARY_PROBLEMS) this.problems.push(problem);
    return problem;
  }

  private echo(rows: [cells: string[], shortUrl: string | undefined][]): ImportEvent {
    const width = this.table.header.length;
    const filled = rows.map(([cells, shortUrl]) => {
      const row = Array.from({ length: width }, (_, place) => cells[place] ?? '');
      row[this.shortUrlPlace] = shortUrl ?? row[this.shortUrlPlace] ?? '';
      // A row with too many cells keeps them, after the short URL.
      return row.concat(cells.slice(width).filter(Boolean));
    });
    return { type: 'csv', text: toCsv(filled, this.table.delimiter) };
  }
}
