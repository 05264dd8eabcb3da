import {
  Ban,
  ChartLine,
  Database,
  Globe,
  Import,
  KeyRound,
  Link2,
  ScanSearch,
  Server,
  Users,
  WholeWord,
  type LucideIcon,
} from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import LinksView from '../links/links-view';

export interface View {
  path: string;
  component: ComponentType;
  adminOnly?: boolean;
  entry?: { section: string; label: string; icon: LucideIcon };
}

function section(
  name: string,
  adminOnly: boolean,
  views: [string, string, LucideIcon, ComponentType][],
): View[] {
  return views.map(([path, label, icon, component]) => ({
    path,
    component,
    adminOnly,
    entry: { section: name, label, icon },
  }));
}

/** Only the first view is in the first download. */
export const VIEWS: View[] = [
  ...section('Short links', false, [
    ['/', 'Links', Link2, LinksView],
    ['/statistics', 'Statistics', ChartLine, lazy(() => import('../statistics/statistics-view'))],
    ['/transfer', 'Import and export', Import, lazy(() => import('../transfer/transfer-view'))],
    ['/api-keys', 'API keys', KeyRound, lazy(() => import('../accounts/api-keys-view'))],
  ]),
  ...section('Key service', true, [
    ['/pools', 'Pools', Database, lazy(() => import('../pools/pools-view'))],
    ['/inspect', 'Inspect a key', ScanSearch, lazy(() => import('../pools/inspect-view'))],
    ['/reserved-words', 'Reserved words', WholeWord, lazy(() => import('../pools/reserved-words-view'))],
    ['/clients', 'Clients', Server, lazy(() => import('../clients/clients-view'))],
  ]),
  ...section('Administration', true, [
    ['/accounts', 'Accounts', Users, lazy(() => import('../accounts/accounts-view'))],
    ['/domains', 'Domains', Globe, lazy(() => import('../domains/domains-view'))],
    ['/blocked-hosts', 'Blocked hosts', Ban, lazy(() => import('../blocklist/blocked-hosts-view'))],
  ]),
  { path: '/links/:code/:tab?', component: lazy(() => import('../links/link-view')) },
  { path: '/accounts/:id', adminOnly: true, component: lazy(() => import('../accounts/account-view')) },
];
