import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps, type MouseEvent, type ReactNode } from 'react';
import { notifyFailure } from './toasts';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  busy?: boolean;
}

/** While busy it ignores presses but is not `disabled`, which would drop the keyboard's focus. */
export function Button({ look, icon: Icon, busy, children, onClick, ...rest }: ButtonProps): ReactNode {
  const ignore = (event: MouseEvent): void => event.preventDefault();
  return (
    <button
      type="button"
      className="button"
      data-look={look}
      aria-disabled={busy}
      onClick={busy ? ignore : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button className="icon-button" aria-label={label} title={label} {...rest} />;
}

export function CopyButton({
  text,
  compact,
  ...rest
}: ButtonProps & { text: string; compact?: boolean }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await writeClipboard(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 2_000);
  };
  const props = { icon: isCopied ? Check : Copy, onClick: () => void copy().catch(notifyFailure), ...rest };
  if (compact) return <IconButton label={isCopied ? 'Copied' : `Copy ${text}`} {...props} />;
  return <Button {...props}>{isCopied ? 'Copied' : 'Copy'}</Button>;
}

async function writeClipboard(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP to another machine, browsers offer only the older way.
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!isCopied) throw new Error('This browser would not copy. Select the text instead');
}
