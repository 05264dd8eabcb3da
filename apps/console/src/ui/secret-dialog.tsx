import type { ReactNode } from 'react';
import { CopyButton } from './button';
import { DialogBody, DialogButton } from './dialog';

export function SecretDialog({ title, secret }: { title: string; secret: string }): ReactNode {
  return (
    <DialogBody
      title={title}
      summary="Copy it now. Keywell keeps only a hash, and can't show it again."
      buttons={
        <DialogButton look="primary" opens={null}>
          Done
        </DialogButton>
      }
    >
      <div className="secret">
        <code>{secret}</code>
        <CopyButton text={secret} autoFocus />
      </div>
    </DialogBody>
  );
}
