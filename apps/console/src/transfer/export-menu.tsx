import { Download, FileJson, FileSpreadsheet } from 'lucide-react';
import type { ReactNode } from 'react';
import { urlOf } from '../api/client';
import type { QueryOf } from '../api/types';
import { ActionMenu } from '../ui/action-menu';

export function ExportMenu({ filter }: { filter: QueryOf<'Links_list'> }): ReactNode {
  // The browser streams the file to disk, however large it is.
  const download = (format: string): void =>
    Object.assign(document.createElement('a'), {
      href: urlOf('/api/export', { ...filter, format }),
      download: `links.${format}`,
    }).click();
  return (
    <ActionMenu
      face={
        <>
          <Download /> Export
        </>
      }
      actions={[
        { label: 'CSV', icon: FileSpreadsheet, run: () => download('csv') },
        { label: 'JSON Lines', icon: FileJson, run: () => download('jsonl') },
      ]}
    />
  );
}
