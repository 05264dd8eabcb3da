import { Refusal } from '@keywell/errors';
import type { FastifyReply } from 'fastify';

/** The file that is a request's body. Giving up on it leaves the connection open, so that the reason can be sent. */
export async function* upTo(
  maxBytes: number,
  { request, raw: response }: FastifyReply,
): AsyncGenerator<Buffer> {
  const tooLarge = new Refusal('too_large', 'body_too_large', `The body is over ${maxBytes} bytes`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge;
  // What is left unread is thrown away, or a client that sends it all before it reads would wait for ever.
  response.once('finish', () => request.raw.removeAllListeners('readable').resume());
  let bytes = 0;
  try {
    for await (const chunk of request.raw.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > maxBytes) throw tooLarge;
      yield chunk;
    }
  } catch (error) {
    throw error === tooLarge ? tooLarge : new Refusal('invalid', 'upload_cut', 'The upload was cut short');
  }
}
