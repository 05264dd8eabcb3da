import { Dialog } from '@base-ui/react/dialog';
import { Plus, X } from 'lucide-react';
import {
  createContext,
  use,
  useRef,
  useState,
  type ComponentProps,
  type PropsWithChildren,
  type ReactNode,
} from 'react';
import { Button } from './button';

type Show = (content: ReactNode) => void;

const ShowContext = createContext<Show>(() => undefined);

/** Gives a function that shows a dialog in place of any other. `null` closes it. */
export function useDialog(): Show {
  return use(ShowContext);
}

/** The one dialog lives here, so that it outlasts the row or menu that opened it. */
export function DialogHost({ children }: PropsWithChildren): ReactNode {
  const [content, show] = useState<ReactNode>(null);
  const popup = useRef<HTMLDivElement>(null);
  const firstField = (): HTMLElement | true =>
    popup.current?.querySelector<HTMLElement>('input, select, textarea') ?? true;
  return (
    <ShowContext value={show}>
      {children}
      <Dialog.Root open={!!content} onOpenChange={() => show(null)} disablePointerDismissal>
        <Dialog.Portal>
          <Dialog.Backdrop className="backdrop" />
          <Dialog.Popup className="dialog" ref={popup} initialFocus={firstField}>
            {content}
            <Dialog.Close className="icon-button close" aria-label="Close">
              <X />
            </Dialog.Close>
          </Dialog.Popup>
        </Dialog.Portal>
      </Dialog.Root>
    </ShowContext>
  );
}

export interface DialogProps extends PropsWithChildren {
  title: string;
  summary?: ReactNode;
}

export function DialogBody({
  title,
  summary,
  buttons,
  children,
}: DialogProps & { buttons: ReactNode }): ReactNode {
  return (
    <>
      <div className="dialog-body stack">
        <div className="lines">
          <Dialog.Title>{title}</Dialog.Title>
          {summary && <Dialog.Description className="muted">{summary}</Dialog.Description>}
        </div>
        {children}
      </div>
      <div className="dialog-buttons">{buttons}</div>
    </>
  );
}

type OpenerProps = ComponentProps<typeof Button> & { opens: ReactNode };

/** A button that puts a dialog in place of the present one, if any. */
export function DialogButton({ opens, ...rest }: OpenerProps): ReactNode {
  const show = useDialog();
  return <Button onClick={() => show(opens)} {...rest} />;
}

export function AddButton(props: OpenerProps): ReactNode {
  return <DialogButton look="primary" icon={Plus} {...props} />;
}
