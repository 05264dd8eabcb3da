import type { ReactNode } from 'react';
import type { Account } from '../api/types';
import { formatBytes, formatCount } from '../ui/numbers';
import { Facts } from '../ui/page';

function Quota({
  used,
  limit,
  format,
}: {
  used: number;
  limit: number | null;
  format: (count: number) => string;
}): ReactNode {
  if (limit === null) return format(used);
  return (
    <>
      <span className={used >= limit ? 'bad' : undefined}>{format(used)}</span>{' '}
      <span className="muted">of {format(limit)}</span>
    </>
  );
}

/** Each figure of an account's usage, by its name. */
export const USAGE: Record<string, (account: Account) => ReactNode> = {
  Links: ({ link_count, max_links }) => <Quota used={link_count} limit={max_links} format={formatCount} />,
  Storage: ({ stored_bytes, max_bytes }) => (
    <Quota used={stored_bytes} limit={max_bytes} format={formatBytes} />
  ),
  'Requests a minute': ({ requests_per_minute: limit }) => (limit === null ? 'No limit' : formatCount(limit)),
};

export function Usage({ account }: { account: Account }): ReactNode {
  const figures = Object.entries(USAGE).map(([name, figure]) => [name, figure(account)] as const);
  return (
    <div className="card padded">
      <Facts large of={Object.fromEntries(figures)} />
    </div>
  );
}
