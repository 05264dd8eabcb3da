import { Toast } from '@base-ui/react/toast';
import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../api/failure';

const toastManager = Toast.createToastManager();

export function notify(description: string): void {
  toastManager.add({ description });
}

export function notifyFailure(error: unknown): void {
  toastManager.add({ description: messageOf(error), type: 'failure', timeout: 10_000 });
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={toastManager} timeout={4_000}>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root key={toast.id} toast={toast} className="toast" aria-label="Notification">
      {toast.type === 'failure' ? <CircleAlert className="bad" /> : <CircleCheck className="good" />}
      <Toast.Description />
    </Toast.Root>
  ));
}
