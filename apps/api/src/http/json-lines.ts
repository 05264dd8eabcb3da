import { Readable } from 'node:stream';
import { Refusal } from '@keywell/errors';
import type { FastifyReply } from 'fastify';
import { problemOf } from './problem.js';

export const JSON_LINES = 'application/x-ndjson';

/**
 * Sends each value as a line, for as long as the client listens. A refusal before the first is an ordinary
 * error reply, and a later one is a last line of `{"error": problem}`.
 */
export async function streamJsonLines(reply: FastifyReply, values: AsyncGenerator<object>): Promise<void> {
  const first = await values.next();
  async function* lines(): AsyncGenerator<string> {
    try {
      for (let next = first; !next.done; next = await values.next()) yield `${JSON.stringify(next.value)}\n`;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      yield `${JSON.stringify({ error: problemOf(error) })}\n`;
    } finally {
      await values.return(undefined);
    }
  }
  await reply.type(JSON_LINES).header('x-accel-buffering', 'no').send(Readable.from(lines()));
}
