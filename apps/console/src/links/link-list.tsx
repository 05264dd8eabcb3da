import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useState, type ReactNode } from 'react';
import type { Link } from '../api/types';
import { LinkRow } from './link-row';

const ROW_HEIGHT = 64;
const ROWS_AHEAD = 30;

/** Only the rows near the screen are in the document, however many have been loaded. */
export function LinkList({ links, loadMore }: { links: Link[]; loadMore?: () => unknown }): ReactNode {
  const [list, setList] = useState<HTMLElement | null>(null);
  const scrollMargin = list?.offsetTop ?? 0;
  const virtualizer = useWindowVirtualizer({
    count: links.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollMargin,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const isNearEnd = (rows.at(-1)?.index ?? 0) >= links.length - ROWS_AHEAD;
  useEffect(() => {
    if (isNearEnd) loadMore?.();
  }, [isNearEnd, loadMore]);

  return (
    <ul
      className="card link-list"
      aria-label="Links"
      ref={setList}
      style={{ height: virtualizer.getTotalSize() }}
    >
      {rows.map(({ index, start, size }) => (
        <li
          key={links[index]!.short_url}
          aria-posinset={index + 1}
          aria-setsize={-1}
          style={{ height: size, top: start - scrollMargin }}
        >
          <LinkRow link={links[index]!} />
        </li>
      ))}
    </ul>
  );
}
