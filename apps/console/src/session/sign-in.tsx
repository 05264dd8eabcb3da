import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import logo from '../shell/logo.svg';
import { Button } from '../ui/button';
import { Field } from '../ui/fields';
import { onSubmit } from '../ui/form-values';
import { Notice } from '../ui/notice';
import { signIn } from './session';

export function SignIn({ reason }: { reason?: string }): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: signIn });
  return (
    <form className="sign-in stack" onSubmit={onSubmit((values) => mutate(values.text('token')))}>
      <title>Sign in · Keywell</title>
      <img src={logo} alt="" width={40} height={40} />
      <h1>Sign in to Keywell</h1>
      <Field
        label="API key or admin token"
        name="token"
        type="password"
        autoComplete="current-password"
        required
        autoFocus
      />
      <Notice tone="bad">{error?.message ?? reason}</Notice>
      <Button type="submit" look="primary" busy={isPending}>
        Sign in
      </Button>
      <p className="hint">
        Running this server? It prints a sign-in link when it starts on a terminal, and says where its admin
        token is.
      </p>
    </form>
  );
}
