import { useMutation } from '@tanstack/react-query';
import { isValidElement, type ReactNode } from 'react';
import { Button } from './button';
import { DialogBody, DialogButton, useDialog, type DialogProps } from './dialog';
import { onSubmit, type FormValues } from './form-values';
import { Notice } from './notice';
import { notify } from './toasts';

interface FormDialogProps extends DialogProps {
  /** The label of the button that submits. */
  verb: string;
  isDangerous?: boolean;
  /** An element that this resolves to is the next dialog. */
  submit: (values: FormValues) => Promise<unknown>;
  /** What to say afterwards. */
  done?: string;
}

/** A form, or with no fields a confirmation. A refusal is shown in it, and what was typed stays. */
export function FormDialog({
  verb,
  isDangerous,
  submit,
  done,
  children,
  ...heading
}: FormDialogProps): ReactNode {
  const show = useDialog();
  const { mutate, isPending, error } = useMutation({
    mutationFn: submit,
    onSuccess(next) {
      show(isValidElement(next) ? next : null);
      if (done) notify(done);
    },
  });
  const buttons = (
    <>
      <DialogButton opens={null}>Cancel</DialogButton>
      <Button type="submit" look={isDangerous ? 'danger' : 'primary'} busy={isPending}>
        {verb}
      </Button>
    </>
  );
  return (
    <form onSubmit={onSubmit(mutate)}>
      <DialogBody {...heading} buttons={buttons}>
        {children}
        <Notice tone="bad">{error?.message}</Notice>
      </DialogBody>
    </form>
  );
}
