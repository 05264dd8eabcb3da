import type { LoggerService } from '@nestjs/common';
import { destination, pino } from 'pino';

/** JSON lines on standard error. */
export const log = pino(
  {
    base: { pid: process.pid },
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describe },
  },
  destination({ fd: 2, sync: true }),
);

// Only these fields: a failed query's error also carries its parameters and rows, which may be secrets.
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, stack: error.stack, cause: error.cause && describe(error.cause) };
}

export const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(message),
  warn: (message: unknown) => log.warn(message),
  error: (message: unknown) => log.error(message),
};
