import type { ReactNode } from 'react';
import type { Account } from '../api/types';
import { Badge } from '../ui/notice';

export function AccountState({ account: { suspended } }: { account: Account }): ReactNode {
  return suspended ? <Badge tone="bad">Suspended</Badge> : <Badge tone="good">Active</Badge>;
}
