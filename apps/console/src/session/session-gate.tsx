import { useQuery } from '@tanstack/react-query';
import { useEffect, type PropsWithChildren, type ReactNode } from 'react';
import { SESSION } from '../api/query-client';
import { Failed } from '../ui/states';
import { findSession, MeContext, ticketInAddress } from './session';
import { SignIn } from './sign-in';

export function SessionGate({ children }: PropsWithChildren): ReactNode {
  const { data, error, refetch } = useQuery({ queryKey: SESSION, queryFn: findSession, staleTime: Infinity });

  // A sign-in link that is pasted over the console's address changes only the fragment, and loads no page.
  useEffect(() => {
    const redeem = (): void => void (ticketInAddress() && location.reload());
    addEventListener('hashchange', redeem);
    return () => removeEventListener('hashchange', redeem);
  }, []);

  if (data?.me) return <MeContext value={data.me}>{children}</MeContext>;
  return (
    <main className="entrance">
      {data ? <SignIn reason={data.reason} /> : error && <Failed error={error} retry={refetch} />}
    </main>
  );
}
