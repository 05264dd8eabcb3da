import { Compass, Lock } from 'lucide-react';
import { Suspense, useEffect, type ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { useMe } from '../session/session';
import { DialogHost } from '../ui/dialog';
import { Page } from '../ui/page';
import { Empty, Loading } from '../ui/states';
import { Toasts } from '../ui/toasts';
import { CrashGuard } from './crash-guard';
import { Sidebar } from './sidebar';
import { VIEWS } from './views';

export function Shell(): ReactNode {
  const { admin } = useMe();
  const [path] = useLocation();
  useEffect(() => void scrollTo(0, 0), [path]);
  return (
    <DialogHost>
      <div className="shell">
        <a className="button skip" href="#view">
          Skip to content
        </a>
        <Sidebar />
        <main id="view" tabIndex={-1}>
          <CrashGuard key={path.split('/')[1]}>
            <Suspense
              fallback={
                <div className="page">
                  <Loading />
                </div>
              }
            >
              <Switch>
                {VIEWS.map(({ path, component: View, adminOnly }) => (
                  <Route key={path} path={path}>
                    {adminOnly && !admin ? <AdminOnly /> : <View />}
                  </Route>
                ))}
                <Route>
                  <Page title="Not found">
                    <Empty icon={Compass} title="There is no such page">
                      Check the address, or pick a page from the menu.
                    </Empty>
                  </Page>
                </Route>
              </Switch>
            </Suspense>
          </CrashGuard>
        </main>
      </div>
      <Toasts />
    </DialogHost>
  );
}

function AdminOnly(): ReactNode {
  return (
    <Page title="Admin only">
      <Empty icon={Lock} title="This page is for the admin">
        Sign in with the admin token to see it.
      </Empty>
    </Page>
  );
}
