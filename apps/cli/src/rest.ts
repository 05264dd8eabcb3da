import { readSettings } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { requireToken } from './credentials.js';

interface RestRequest {
  query?: Record<string, unknown>;
  /** Sent as JSON. */
  body?: object;
  /** Sent as it is. */
  file?: Blob;
}

/** Calls the URL API, and throws what it refuses. */
export async function send(
  method: string,
  path: string,
  { query = {}, body, file }: RestRequest = {},
): Promise<Response> {
  const settings = readSettings();
  const url = new URL(path, settings.KEYWELL_URL);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined && value !== null) url.searchParams.set(name, `${value as string}`);
  const headers = {
    authorization: `Bearer ${settings.KEYWELL_TOKEN ?? requireToken(settings, 'KEYWELL_TOKEN')}`,
    ...(body && { 'content-type': 'application/json' }),
  };
  const response = await fetch(url, {
    method,
    headers,
    body: file ?? (body && JSON.stringify(body)),
    redirect: 'error',
  }).catch((error: Error) => {
    const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
    throw new Refusal(
      'unavailable',
      'api_unavailable',
      `The API at ${url.origin} is not available (${message || code}). Is it running? KEYWELL_URL says where it is`,
    );
  });
  if (response.ok) return response;
  if (!response.headers.get('content-type')?.startsWith('application/problem+json')) {
    throw new Refusal(
      'unavailable',
      'api_unavailable',
      `${url.origin} answered ${response.status}, and not as Keywell does`,
    );
  }
  const { code, detail } = (await response.json()) as { code: string; detail: string };
  throw Object.assign(new Error(detail), { code });
}

export async function rest<Reply extends object>(
  method: string,
  path: string,
  request?: RestRequest,
): Promise<Reply> {
  const response = await send(method, path, request);
  return (response.status === 204 ? {} : await response.json()) as Reply;
}
