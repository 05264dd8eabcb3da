/** Shows a bar on standard error while `work` runs. Away from a terminal it is a line every few seconds. */
export async function withProgress<Result>(
  total: number,
  unit: string,
  work: (report: (done: number) => void, say: (line: string) => void) => Promise<Result>,
): Promise<Result> {
  const { SingleBar } = (await import('cli-progress')).default;
  const bar = new SingleBar({
    format: `{bar} {percentage}%  {value} of {total} ${unit}  {eta_formatted} left`,
    formatValue: (value, _options, type) =>
      type === 'percentage' ? String(value) : value.toLocaleString('en'),
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: 5_000,
    // Without this it turns the terminal's line wrapping off, and Ctrl-C would leave it so.
    linewrap: true,
  });
  // The bar is drawn again below the line.
  const say = (line: string): void => console.error(process.stderr.isTTY ? `\r\x1b[K${line}` : line);
  bar.start(total, 0);
  try {
    return await work((done) => bar.update(Math.min(done, total)), say);
  } finally {
    bar.stop();
  }
}
