import { Menu } from '@base-ui/react/menu';
import { EllipsisVertical, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Action {
  label: string;
  icon: LucideIcon;
  run: () => void;
  isDangerous?: boolean;
  isHidden?: boolean;
}

type ActionMenuProps = { actions: Action[] } &
  /** Three dots, beside the thing that the actions are for. */
  (
    | { subject: string; face?: undefined }
    /** A button with this content. */
    | { face: ReactNode; subject?: undefined }
  );

export function ActionMenu({ subject, face, actions }: ActionMenuProps): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger
        className={face ? 'button' : 'icon-button'}
        aria-label={subject && `Actions for ${subject}`}
      >
        {face ?? <EllipsisVertical />}
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Positioner className="above" align="end" sideOffset={4}>
          <Menu.Popup className="menu">
            {actions
              .filter(({ isHidden }) => !isHidden)
              .map(({ label, icon: Icon, run, isDangerous }) => (
                <Menu.Item key={label} className={isDangerous ? 'bad' : undefined} onClick={run}>
                  <Icon /> {label}
                </Menu.Item>
              ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
