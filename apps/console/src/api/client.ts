import createClient, { createQuerySerializer } from 'openapi-fetch';
import createQueries from 'openapi-react-query';
import type { paths } from '../generated/api';
import { Failure } from './failure';

/** The REST API. A call that does not succeed throws a `Failure`. */
export const api = createClient<paths, 'application/json' | 'application/problem+json'>();

api.use({
  async onResponse({ response }) {
    if (!response.ok) throw await Failure.of(response);
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : Failure.unreachable()),
});

export const queries = createQueries(api);

/** The body of a call's reply. */
export async function replyTo<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data!;
}

export const byCursor = {
  initialPageParam: null,
  getNextPageParam: (page: { next_cursor: string | null }): string | null => page.next_cursor,
};

/** The OpenAPI document calls a file's bytes a string, and the client would send a string as JSON. */
export function asBody(file: File): {
  body: string;
  bodySerializer: () => File;
  headers: Record<string, string>;
} {
  return { body: '', bodySerializer: () => file, headers: { 'content-type': 'application/octet-stream' } };
}

/** For what the browser fetches by itself: images and downloads. */
export function urlOf(path: string, query: Record<string, unknown>): string {
  return `${path}?${createQuerySerializer()(query)}`;
}
