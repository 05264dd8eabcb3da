// What Node refuses before Fastify has a request to answer: broken HTTP, and requests that come too slowly.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { describe, type Problem } from './problem.js';

export const TIMED_OUT = describe(408, 'request_timeout', 'The request took too long to arrive');
const TOO_LARGE = describe(431, 'headers_too_large', 'The address and headers are too large');
const MALFORMED = describe(400, 'invalid_request', 'The request is not valid HTTP');

const uploads = new WeakMap<Socket, IncomingMessage>();

/** Node has one deadline for every request, and a large file can't be held to any. */
export function exemptFromDeadline(upload: IncomingMessage): void {
  uploads.set(upload.socket, upload);
}

export function onClientError({ code }: NodeJS.ErrnoException, socket: Socket): void {
  if (code !== 'ERR_HTTP_REQUEST_TIMEOUT')
    hangUp(socket, code === 'HPE_HEADER_OVERFLOW' ? TOO_LARGE : MALFORMED);
  else if (uploads.get(socket)?.complete !== false) hangUp(socket, TIMED_OUT);
}

export function hangUp(socket: Socket & { _httpMessage?: ServerResponse }, problem: Problem): void {
  // As Node does: a reply that has begun must not get another in its middle.
  if (socket.writable && !socket._httpMessage?.headersSent) {
    const body = JSON.stringify(problem);
    socket.write(
      `HTTP/1.1 ${problem.status} ${problem.title}\r\nconnection: close\r\n` +
        `content-type: application/problem+json\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
    );
  }
  socket.destroy();
}
