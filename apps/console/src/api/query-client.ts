import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { hasStatus } from './failure';

export const SESSION = ['session'];
export const LINK_LISTS = ['get', '/api/links'];

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // Accounts have a rate limit, so nothing is retried unasked. Keywell may be local, so "offline" means nothing.
    queries: { staleTime: 10_000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
  queryCache: new QueryCache({ onError: noticeEndedSession }),
  mutationCache: new MutationCache({
    onError: noticeEndedSession,
    // Refreshing a list of links would cost a request for each page scrolled, so it is corrected in place.
    onSuccess: () =>
      void queryClient.invalidateQueries({
        predicate: ({ queryKey: [method, path] }) => method === 'get' && path !== LINK_LISTS[1],
      }),
  }),
});

function noticeEndedSession(error: unknown): void {
  if (hasStatus(error, 401)) queryClient.setQueryData(SESSION, { reason: error.message });
}
