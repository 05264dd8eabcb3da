import type { ReactNode } from 'react';
import { Link as Anchor, useParams } from 'wouter';
import { usePathname } from 'wouter/use-browser-location';
import { queries } from '../api/client';
import { hasStatus } from '../api/failure';
import { LinkStatistics } from '../statistics/link-statistics';
import { BackLink } from '../ui/back-link';
import { CopyButton } from '../ui/button';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { useUrlState } from '../ui/url-state';
import { labelOf, pageOf, paramsOf } from './link-address';
import { LinkDetails } from './link-details';
import { LinkHistory } from './link-history';
import { LinkMenu } from './link-menu';

export default function LinkView(): ReactNode {
  const { tab } = useParams<{ tab?: string }>();
  // The router's own parameter is half decoded, so that "mail+" and "mail%2B" look the same in it.
  const code = decodeURIComponent(/\/links\/([^/]+)/i.exec(usePathname())?.[1] ?? '');
  const [{ domain }] = useUrlState<'domain'>();
  const name = { short_code: code, domain };
  const query = queries.useQuery('get', '/api/links/{code}', { params: paramsOf(name) });
  const isDeleted = hasStatus(query.error, 410);
  const link = isDeleted ? undefined : query.data;
  const isHistory = tab === 'history';
  return (
    <Page
      title={link ? labelOf(link) : code}
      summary={link?.title && <bdi>{link.title}</bdi>}
      back={<BackLink to="/">Links</BackLink>}
      actions={
        link && (
          <>
            <CopyButton text={link.short_url} />
            <LinkMenu link={link} />
          </>
        )
      }
    >
      {isDeleted ? (
        <Notice tone="warning">This link is deleted, and its code will never be used again.</Notice>
      ) : (
        <Loaded query={query}>{(link) => <LinkDetails link={link} />}</Loaded>
      )}
      {(link ?? isDeleted) && (
        <>
          <nav className="tabs" aria-label="Link">
            <Anchor href={pageOf(name)} aria-current={!isHistory && 'page'}>
              Statistics
            </Anchor>
            <Anchor href={pageOf(name, '/history')} aria-current={isHistory && 'page'}>
              History
            </Anchor>
          </nav>
          {isHistory ? <LinkHistory name={name} /> : <LinkStatistics name={name} />}
        </>
      )}
    </Page>
  );
}
