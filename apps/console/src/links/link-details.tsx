import type { ReactNode } from 'react';
import { Link as Anchor } from 'wouter';
import type { Link } from '../api/types';
import { useMe } from '../session/session';
import { Badge, Badges, Notice } from '../ui/notice';
import { formatCount } from '../ui/numbers';
import { Facts } from '../ui/page';
import { Time } from '../ui/time';
import { REDIRECTS } from './link-options';
import { LinkState, useTakedown } from './link-state';

const TAKEDOWNS: Record<NonNullable<Link['takedown']>, string> = {
  admin: 'The admin took this link down.',
  blocklist: 'This link is down because its destination is on a blocked host.',
  reputation: 'This link is down because its destination is a known threat.',
};

export function LinkDetails({ link }: { link: Link }): ReactNode {
  const me = useMe();
  const takedown = useTakedown(link);
  const { starts_at, expires_at, expired_url, account_id, tags } = link;
  const meta = Object.entries(link.meta).map((entry) => entry.join('='));
  return (
    <div className="card padded stack">
      <Notice tone="warning">{takedown && TAKEDOWNS[takedown]}</Notice>
      <Facts of={{ Destination: <Destination url={link.long_url} /> }} />
      <Facts
        of={{
          State: (
            <>
              <LinkState link={link} /> {link.archived && <Badge>Archived</Badge>}
            </>
          ),
          'Clicks of all time': link.clicks === null ? null : formatCount(link.clicks),
          Created: <Time of={link.created_at} exact />,
          Starts: starts_at && <Time of={starts_at} exact />,
          Expires: expires_at ? <Time of={expires_at} exact /> : 'Never',
          'After expiry': expired_url && <Destination url={expired_url} />,
          Redirect: REDIRECTS[link.redirect_status],
          'Query string': link.forward_query ? 'Passed on' : null,
          Owner:
            account_id === me.id ? null : (
              <Anchor className="underlined" href={`/accounts/${account_id}`}>
                Account {account_id}
              </Anchor>
            ),
          Tags: tags.length > 0 ? <Badges of={tags} /> : null,
          Metadata: meta.length > 0 ? <Badges of={meta} /> : null,
        }}
      />
    </div>
  );
}

function Destination({ url }: { url: string }): ReactNode {
  return (
    <a className="underlined" href={url} target="_blank" rel="noreferrer">
      {url}
    </a>
  );
}
