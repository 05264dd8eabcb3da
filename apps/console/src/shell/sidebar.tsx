import { BookOpen, LogOut, Menu } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { signOut, useMe } from '../session/session';
import { IconButton } from '../ui/button';
import { notifyFailure } from '../ui/toasts';
import logo from './logo.svg';
import { VIEWS } from './views';

export function Sidebar(): ReactNode {
  const me = useMe();
  const [location] = useLocation();
  const [isOpen, setOpen] = useState(false);
  const current = `/${location.split('/')[1]}`.replace(/^\/links$/, '/');
  const entries = VIEWS.flatMap(({ path, entry, adminOnly }) =>
    entry && (me.admin || !adminOnly) ? [{ path, ...entry }] : [],
  );
  return (
    <header className="sidebar" data-open={isOpen}>
      <div className="brand">
        <img src={logo} alt="" width={24} height={24} />
        Keywell
        <IconButton icon={Menu} label="Menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} />
      </div>
      <nav aria-label="Console">
        {[...new Set(entries.map(({ section }) => section))].map((name) => (
          <div key={name} role="group" aria-label={name}>
            <p aria-hidden>{name}</p>
            {entries
              .filter(({ section }) => section === name)
              .map(({ path, label, icon: Icon }) => (
                <Link
                  key={path}
                  href={path}
                  aria-current={path === current && 'page'}
                  onClick={() => setOpen(false)}
                >
                  <Icon /> {label}
                </Link>
              ))}
          </div>
        ))}
        <a href="/api/docs" target="_blank">
          <BookOpen /> API reference
        </a>
      </nav>
      <div className="signed-in">
        <span className="avatar" aria-hidden>
          {[...me.name][0]}
        </span>
        <span className="lines">
          <bdi className="clip strong">{me.name}</bdi>
          <span className="hint">
            {me.admin ? 'Admin token' : me.read_only ? 'Read-only key' : 'API key'}
          </span>
        </span>
        <IconButton icon={LogOut} label="Sign out" onClick={() => void signOut().catch(notifyFailure)} />
      </div>
    </header>
  );
}
