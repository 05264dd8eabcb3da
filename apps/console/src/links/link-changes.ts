import type { InfiniteData } from '@tanstack/react-query';
import { api, replyTo } from '../api/client';
import { LINK_LISTS, queryClient } from '../api/query-client';
import type { BodyOf, Link, ReplyOf } from '../api/types';
import { paramsOf } from './link-address';

type Pages = InfiniteData<ReplyOf<'Links_list'>>;

export async function createLink(body: BodyOf<'Shorten_shorten_0'>): Promise<Link> {
  const link = await replyTo(api.POST('/api/shorten', { body }));
  reviseLists(({ pages, pageParams }) => ({ pages: pages.slice(0, 1), pageParams: pageParams.slice(0, 1) }));
  void queryClient.invalidateQueries({ queryKey: LINK_LISTS });
  return link;
}

export async function editLink(link: Link, body: BodyOf<'Links_edit'>): Promise<Link> {
  const edited = await replyTo(api.PATCH('/api/links/{code}', { params: paramsOf(link), body }));
  replaceInLists(link, [edited]);
  return edited;
}

export async function deleteLink(link: Link): Promise<void> {
  await api.DELETE('/api/links/{code}', { params: paramsOf(link) });
  replaceInLists(link, []);
}

function replaceInLists({ short_url }: Link, replacement: Link[]): void {
  reviseLists(({ pages, pageParams }) => ({
    pageParams,
    pages: pages.map((page) => ({
      ...page,
      links: page.links.flatMap((link) => (link.short_url === short_url ? replacement : link)),
    })),
  }));
}

function reviseLists(revise: (list: Pages) => Pages): void {
  queryClient.setQueriesData<Pages>({ queryKey: LINK_LISTS }, (list) => list && revise(list));
}
