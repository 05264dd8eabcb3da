import type { Readable } from 'node:stream';
import { Refusal } from '@keywell/errors';
import type { FastifyRequest } from 'fastify';

/** The file that is a request's body. Giving up on it leaves the connection open, so that the reason can be sent. */
export async function* upTo(maxBytes: number, { raw, headers }: FastifyRequest): AsyncGenerator<Buffer> {
  const tooLarge = new Refusal('too_large', 'body_too_large', `The body is over ${maxBytes} bytes`);
  if (Number(headers['content-length']) > maxBytes) throw tooLarge;
  let bytes = 0;
  try {
    for await (const chunk of (raw as Readable).iterator({
      destroyOnReturn: false,
    }) as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > maxBytes) throw tooLarge;
      yield chunk;
    }
  } catch (error) {
    throw error === tooLarge ? error : new Refusal('invalid', 'upload_cut', 'The upload was cut short');
  } finally {
    raw.resume();
  }
}
