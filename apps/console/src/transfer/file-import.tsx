import { useEffect, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useChosenAccount } from '../accounts/account-select';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { counted, formatBytes, formatCount } from '../ui/numbers';
import { ImportOptionsForm, withLabels } from './import-options';
import { ImportReport, RowProblems } from './import-report';
import { useImportRun, type ImportOptions } from './import-run';

/** A dry run comes first, and again whenever the options change. */
export function FileImport({ file, close }: { file: File; close: () => void }): ReactNode {
  const [options, setOptions] = useState<ImportOptions>({});
  const [{ mutate: run, data: report, error, isPending, variables }, { done, total }] = useImportRun(file);
  const account_id = useChosenAccount();
  useEffect(() => run({ ...options, account_id, dry_run: 'true' }), [run, options, account_id]);
  const isReal = !!variables && !variables.dry_run;
  const isDone = isReal && !!report;
  return (
    <>
      <div className="card padded stack">
        <div className="row">
          <div className="lines grow">
            <h2>{file.name}</h2>
            <p className="hint">{formatBytes(file.size)}</p>
          </div>
          <Button onClick={close} autoFocus>
            {isDone ? 'Import another' : 'Cancel'}
          </Button>
          {isDone && (
            <Link href="/" className="button" data-look="primary">
              See the links
            </Link>
          )}
          {!isReal && !!report?.created && (
            <Button look="primary" onClick={() => run({ ...options, account_id })}>
              Import {counted(report.created, 'link')}
            </Button>
          )}
        </div>
        {isPending && (
          <div className="stack tight">
            <progress aria-label="Import" value={done} max={total} />
            <p className="hint">
              {total === undefined
                ? 'Sending the file…'
                : `${isReal ? 'Imported' : 'Checked'} ${formatCount(done ?? 0)} of ${counted(total, 'row')}`}
            </p>
          </div>
        )}
        <Notice tone="bad">{error && withLabels(error.message)}</Notice>
        {report && <ImportReport report={report} />}
        {!isDone && <ImportOptionsForm isNeeded={!!error} isBusy={isPending} onCheck={setOptions} />}
      </div>
      {report && <RowProblems report={report} />}
    </>
  );
}
