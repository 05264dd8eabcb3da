import { ChartLine, Link2, Pause, Pencil, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Account } from '../api/types';
import { useMe } from '../session/session';
import { ActionMenu } from '../ui/action-menu';
import { useDialog } from '../ui/dialog';
import { EditAccountDialog, SuspensionDialog } from './account-dialogs';

export function AccountMenu({ account }: { account: Account }): ReactNode {
  const me = useMe();
  const show = useDialog();
  const [, navigate] = useLocation();
  const { id, name, suspended } = account;
  return (
    <ActionMenu
      subject={name}
      actions={[
        { label: 'Edit', icon: Pencil, run: () => show(<EditAccountDialog account={account} />) },
        { label: 'Links', icon: Link2, run: () => navigate(`/?account_id=${id}`) },
        { label: 'Statistics', icon: ChartLine, run: () => navigate(`/statistics?account_id=${id}`) },
        {
          label: suspended ? 'Resume' : 'Suspend',
          icon: suspended ? Play : Pause,
          run: () => show(<SuspensionDialog account={account} />),
          isDangerous: !suspended,
          isHidden: id === me.id,
        },
      ]}
    />
  );
}
