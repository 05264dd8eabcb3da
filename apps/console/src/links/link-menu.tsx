import { useMutation } from '@tanstack/react-query';
import { Archive, ArchiveRestore, History, Pause, Pencil, Play, QrCode, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Link } from '../api/types';
import { useMe } from '../session/session';
import { ActionMenu } from '../ui/action-menu';
import { useDialog } from '../ui/dialog';
import { notify, notifyFailure } from '../ui/toasts';
import { labelOf, pageOf } from './link-address';
import { editLink } from './link-changes';
import { DeleteLinkDialog, EditLinkDialog, QrCodeDialog } from './link-dialogs';

export function LinkMenu({ link }: { link: Link }): ReactNode {
  const me = useMe();
  const show = useDialog();
  const [, navigate] = useLocation();
  const { mutate: setDisabled } = useMutation({
    mutationFn: (disabled: boolean) => editLink(link, { disabled }),
    onSuccess: ({ state }) => notify(`${labelOf(link)} is ${state}`),
    onError: notifyFailure,
  });
  const { mutate: setArchived } = useMutation({
    mutationFn: (archived: boolean) => editLink(link, { archived }),
    onSuccess: ({ archived }) => notify(`${labelOf(link)} is ${archived ? 'archived' : 'back in the list'}`),
    onError: notifyFailure,
  });
  const isDeleted = link.state === 'deleted';
  const isFixed = me.read_only || isDeleted;
  const isLocked = isFixed || (!!link.takedown && !me.admin);
  const isOff = link.state === 'disabled';
  return (
    <ActionMenu
      subject={link.short_code}
      actions={[
        { label: 'Edit', icon: Pencil, run: () => show(<EditLinkDialog link={link} />), isHidden: isLocked },
        {
          label: 'QR code',
          icon: QrCode,
          run: () => show(<QrCodeDialog link={link} />),
          isHidden: isDeleted,
        },
        { label: 'History', icon: History, run: () => navigate(pageOf(link, '/history')) },
        {
          label: link.account_id === me.id ? 'Disable' : 'Take down',
          icon: Pause,
          run: () => setDisabled(true),
          isHidden: isLocked || isOff,
        },
        { label: 'Enable', icon: Play, run: () => setDisabled(false), isHidden: isLocked || !isOff },
        {
          label: link.archived ? 'Unarchive' : 'Archive',
          icon: link.archived ? ArchiveRestore : Archive,
          run: () => setArchived(!link.archived),
          isHidden: isLocked,
        },
        {
          label: 'Delete',
          icon: Trash2,
          run: () => show(<DeleteLinkDialog link={link} />),
          isHidden: isFixed,
          isDangerous: true,
        },
      ]}
    />
  );
}
