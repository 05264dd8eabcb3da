import { FileUp } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';
import { AccountSelect } from '../accounts/account-select';
import { useMe } from '../session/session';
import { Notice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { ExportMenu } from './export-menu';
import { FileImport } from './file-import';

export default function TransferView(): ReactNode {
  const { read_only, admin } = useMe();
  const [file, setFile] = useState<File>();
  return (
    <Page
      title="Import and export"
      summary="Bring links from another shortener, with their codes, or take yours away."
    >
      {admin && !file && (
        <div className="row">
          <span className="muted">Import into</span>
          <AccountSelect />
        </div>
      )}
      {read_only && <Notice tone="info">A read-only key can export, but not import.</Notice>}
      {!read_only &&
        (file ? <FileImport file={file} close={() => setFile(undefined)} /> : <DropZone onFile={setFile} />)}
      <Section
        title="Export"
        summary="Every link that you can see. To export only some, filter them under Links."
        actions={<ExportMenu filter={{}} />}
      />
    </Page>
  );
}

function DropZone({ onFile }: { onFile: (file?: File) => void }): ReactNode {
  const [isOver, setOver] = useState(false);
  const drag = (event: DragEvent): void => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') onFile(event.dataTransfer.files[0]);
  };
  return (
    <label
      className="card empty drop-zone"
      data-over={isOver}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
      <span className="emblem">
        <FileUp />
      </span>
      <span className="strong">Drop a file here, or choose one</span>
      <span className="muted">CSV, JSON or a list of URLs. You see a report before anything changes.</span>
      <input type="file" className="unseen" onChange={({ target }) => onFile(target.files?.[0])} />
    </label>
  );
}
