import { Failure } from './failure';
import type { Problem } from './types';

/** Each line of a streamed reply, as it arrives. A last line with an `error` is thrown. */
export async function* jsonLines<Line extends object>(
  call: Promise<{ response: Response }>,
): AsyncGenerator<Line> {
  const reader = (await call).response.body!.pipeThrough(new TextDecoderStream()).getReader();
  const read = (): Promise<ReadableStreamReadResult<string>> =>
    reader.read().catch(() => Promise.reject(Failure.unreachable()));
  let unfinished = '';
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop()!;
    for (const text of lines) {
      const line = JSON.parse(text) as Line & { error?: Problem };
      if (line.error) throw new Failure(line.error);
      yield line as Awaited<Line>;
    }
  }
}
