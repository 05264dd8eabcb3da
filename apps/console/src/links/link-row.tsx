import { CornerDownRight, MousePointerClick } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Link as Anchor } from 'wouter';
import { urlOf } from '../api/client';
import type { Link } from '../api/types';
import { CopyButton } from '../ui/button';
import { Badge } from '../ui/notice';
import { counted, formatShort } from '../ui/numbers';
import { Time } from '../ui/time';
import { labelOf, pageOf, withoutScheme } from './link-address';
import { LinkMenu } from './link-menu';
import { LinkState } from './link-state';

const TAGS_SHOWN = 2;

export const LinkRow = memo(function LinkRow({ link }: { link: Link }): ReactNode {
  const { short_url, short_code, long_url, title, tags, clicks } = link;
  const destination = withoutScheme(long_url);
  return (
    <>
      <span className="avatar wide-only" aria-hidden>
        {destination.replace(/^www\./, '')[0]}
      </span>
      <div className="lines grow">
        <div className="line">
          <Anchor href={pageOf(link)} className="clip strong short-url">
            <span className="wide-only">{labelOf(link).slice(0, -short_code.length - 1)}</span>/
            <bdi>{short_code}</bdi>
          </Anchor>
          <CopyButton compact text={short_url} />
          {link.state !== 'active' && <LinkState link={link} />}
          {link.archived && <Badge>Archived</Badge>}
          {title && <bdi className="clip muted wide-only link-title">{title}</bdi>}
        </div>
        <div className="line muted">
          <CornerDownRight className="faint" />
          <a className="clip" href={long_url} target="_blank" rel="noreferrer">
            {destination}
          </a>
        </div>
      </div>
      <div className="line tags wide-only">
        {tags.slice(0, TAGS_SHOWN).map((tag) => (
          <Anchor key={tag} href={urlOf('/', { tag })}>
            <Badge>{tag}</Badge>
          </Anchor>
        ))}
        {tags.length > TAGS_SHOWN && <Badge>+{tags.length - TAGS_SHOWN}</Badge>}
      </div>
      <span className="hint wide-only created">
        <Time of={link.created_at} />
      </span>
      <Anchor href={pageOf(link)} className="clicks">
        <MousePointerClick /> {clicks === null ? 'Clicks' : counted(clicks, 'click', formatShort)}
      </Anchor>
      <LinkMenu link={link} />
    </>
  );
});
