import { Refusal } from '@keywell/errors';
import type { FastifyReply } from 'fastify';
import { exemptFromDeadline, hangUp, TIMED_OUT } from './client-errors.js';

/** The file that is a request's body. Giving up on it leaves the connection open, so that the reason can be sent. */
export async function* upTo(
  maxBytes: number,
  { request, raw: response }: FastifyReply,
): AsyncGenerator<Buffer> {
  const tooLarge = new Refusal('too_large', 'body_too_large', `The body is over ${maxBytes} bytes`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge;
  // What is left unread is thrown away, or a client that sends it all before it reads would wait for ever.
  response.once('finish', () => request.raw.removeAllListeners('readable').resume());
  exemptFromDeadline(request.raw);
  // Only the wait for the client counts, and not the time that a chunk takes to use.
  const awaitClient = (): NodeJS.Timeout =>
    setTimeout(() => hangUp(request.socket, TIMED_OUT), request.server.server.requestTimeout);
  let silence = awaitClient();
  let bytes = 0;
  try {
    for await (const chunk of request.raw.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      clearTimeout(silence);
      if ((bytes += chunk.length) > maxBytes) throw tooLarge;
      yield chunk;
      silence = awaitClient();
    }
  } catch (error) {
    throw error === tooLarge ? tooLarge : new Refusal('invalid', 'upload_cut', 'The upload was cut short');
  } finally {
    clearTimeout(silence);
  }
}
