import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { readSettings } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { requireToken } from './credentials.js';

interface RestRequest {
  query?: Record<string, unknown>;
  /** Sent as JSON. */
  body?: object;
  /** Sent as it is. */
  file?: Readable;
  accept?: string;
}

interface Problem {
  code: string;
  detail: string;
}

/** Calls the URL API, and throws what it refuses. */
export async function send(
  method: string,
  path: string,
  { query = {}, body, file, accept = '*/*' }: RestRequest = {},
): Promise<IncomingMessage> {
  const settings = readSettings();
  const url = new URL(path, settings.KEYWELL_URL);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, `${value as string}`);
  }
  const headers = {
    accept,
    authorization: `Bearer ${settings.KEYWELL_TOKEN ?? requireToken(settings, 'KEYWELL_TOKEN')}`,
    ...(body && { 'content-type': 'application/json' }),
  };
  // Not fetch, which is slow to load and can't take an answer while it is still sending.
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, { method, headers }, resolve).on(
      'error',
      ({ message, code }: NodeJS.ErrnoException) =>
        reject(
          unavailable(
            `The API at ${url.origin} is not available (${message || code}). Is it running? KEYWELL_URL says where it is`,
          ),
        ),
    );
    if (file) file.on('error', reject).pipe(outgoing);
    else outgoing.end(body && JSON.stringify(body));
  });
  if (response.statusCode! < 300) return response;
  if (response.headers['content-type']?.startsWith('application/problem+json'))
    throw failure((await json(response)) as Problem);
  throw unavailable(`${url.origin} answered ${response.statusCode}, and not as Keywell does`);
}

export async function rest<Reply extends object>(
  method: string,
  path: string,
  request?: RestRequest,
): Promise<Reply> {
  const response = await send(method, path, request);
  return JSON.parse((await text(response)) || '{}') as Reply;
}

/** The lines of a reply that streams JSON. It throws if the reply ends in an error or is cut short. */
export async function* jsonLines<Line extends object>(response: IncomingMessage): AsyncGenerator<Line> {
  try {
    for await (const received of createInterface({ input: response })) {
      const line = JSON.parse(received) as Line | { error: Problem };
      if ('error' in line) throw failure(line.error);
      yield line;
    }
  } catch (error) {
    throw response.errored ? cutShort() : error;
  }
}

export function cutShort(): Refusal {
  return unavailable('The connection to the API was lost before the end. Run the command again');
}

function failure({ code, detail }: Problem): Error {
  return Object.assign(new Error(detail), { code });
}

function unavailable(message: string): Refusal {
  return new Refusal('unavailable', 'api_unavailable', message);
}
