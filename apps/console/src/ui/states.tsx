import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { PropsWithChildren, ReactNode } from 'react';
import { messageOf } from '../api/failure';
import { Button } from './button';
import { Notice } from './notice';

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A query's data once it is there. Data that could not be refreshed stays, under a notice. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  if (data === undefined) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  return (
    <>
      <Notice tone="warning">{!!error && `This may be out of date. ${messageOf(error)}`}</Notice>
      {children(data)}
    </>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="card skeleton" role="status" aria-label="Loading">
      <div />
      <div />
      <div />
      <div />
    </div>
  );
}

export function Failed({ error, retry }: { error: unknown; retry: () => unknown }): ReactNode {
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        title="This could not be loaded"
        action={<Button onClick={() => void retry()}>Try again</Button>}
      >
        {messageOf(error)}
      </Empty>
    </div>
  );
}

type EmptyProps = PropsWithChildren<{ icon: LucideIcon; title: string; action?: ReactNode }>;

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="card empty">
      <span className="emblem">
        <Icon />
      </span>
      <p className="strong">{title}</p>
      <p className="muted">{children}</p>
      {action}
    </div>
  );
}

interface Paged {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function ShowMore({ of }: { of: Paged }): ReactNode {
  if (!of.hasNextPage) return null;
  return (
    <Button busy={of.isFetchingNextPage} onClick={() => void of.fetchNextPage()}>
      Show more
    </Button>
  );
}
