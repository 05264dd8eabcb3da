import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useState } from 'react';
import { api, asBody } from '../api/client';
import { Failure } from '../api/failure';
import { useHangUp } from '../api/hang-up';
import { jsonLines } from '../api/json-lines';
import type { LineOf, QueryOf, ReplyOf } from '../api/types';

export type Report = ReplyOf<'Transfer_import'>;
export type ImportOptions = Omit<QueryOf<'Transfer_import'>, 'dry_run'>;

interface Progress {
  done?: number;
  total?: number;
}

/** Sends a file, as a dry run or for real, and follows the reply to its report. */
export function useImportRun(
  file: File,
): [UseMutationResult<Report, Error, QueryOf<'Transfer_import'>>, Progress] {
  const nextSignal = useHangUp();
  const [progress, setProgress] = useState<Progress>({});
  const run = useMutation({
    async mutationFn(query: QueryOf<'Transfer_import'>) {
      setProgress({});
      const { headers, ...body } = asBody(file);
      const call = api.POST('/api/import', {
        params: { query },
        ...body,
        headers: { ...headers, accept: 'application/x-ndjson' },
        parseAs: 'stream',
        signal: nextSignal(),
      });
      for await (const line of jsonLines<LineOf<'Transfer_import'>>(call)) {
        if (line.type === 'summary') return line;
        if (line.type === 'plan') setProgress({ done: 0, total: line.rows });
        if (line.type === 'progress') setProgress(({ total }) => ({ done: line.rows, total }));
      }
      throw Failure.unreachable();
    },
  });
  return [run, progress];
}
