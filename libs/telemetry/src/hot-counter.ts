import { Counter } from 'prom-client';

export interface Cell {
  count: number;
}

/**
 * A counter for the paths that can't afford prom-client's look-up of labels. Take a cell for a set of labels
 * once, and add to its `count`.
 */
export function hotCounter<Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
): (labels: Record<Label, string>) => Cell {
  const cells: [Record<Label, string>, Cell][] = [];
  const counter: Counter<Label> = new Counter({
    name,
    help,
    labelNames,
    collect: () => {
      counter.reset();
      for (const [labels, { count }] of cells) counter.inc(labels, count);
    },
  });
  return (labels) => {
    const cell = { count: 0 };
    cells.push([labels, cell]);
    return cell;
  };
}
