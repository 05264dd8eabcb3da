import { pipeline } from 'node:stream/promises';
import { Refusal } from '@keywell/errors';
import { log } from '@keywell/telemetry';
import type { FastifyReply } from 'fastify';
import { problemOf } from './problem.js';

export const JSON_LINES = 'application/x-ndjson';

/**
 * Sends text for as long as the client reads it. A failure before the first piece is an ordinary error reply.
 * A later one cuts the connection, so that part of a file can't pass for all of it.
 */
export async function streamText(
  reply: FastifyReply,
  headers: Record<string, string>,
  pieces: AsyncGenerator<string>,
): Promise<void> {
  const first = await pieces.next();
  const all = { ...reply.getHeaders(), ...headers, 'x-accel-buffering': 'no' };
  const response = reply.hijack().raw.writeHead(200, all as Record<string, string>);
  response.write(first.value ?? '');
  try {
    await pipeline(pieces, response);
  } catch (err) {
    const hasLeft = (err as NodeJS.ErrnoException).code?.startsWith('ERR_STREAM');
    if (!hasLeft) log.warn({ err }, 'A streamed reply was cut short');
  } finally {
    await pieces.return(undefined);
  }
}

/** A line for each value. A refusal after the first is a last line of `{"error": problem}`. */
export function streamJsonLines(reply: FastifyReply, values: AsyncGenerator<object>): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    try {
      for await (const value of values) yield `${JSON.stringify(value)}\n`;
    } catch (error) {
      if (!reply.raw.headersSent || !(error instanceof Refusal)) throw error;
      yield `${JSON.stringify({ error: problemOf(error) })}\n`;
    }
  }
  return streamText(reply, { 'content-type': JSON_LINES }, lines());
}
