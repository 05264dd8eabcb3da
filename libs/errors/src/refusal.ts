/** What went wrong, in terms that each transport maps to a status of its own. */
export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'wrong_state'
  | 'exhausted'
  | 'unavailable'
  | 'gone'
  | 'mismatch'
  | 'too_large';

/** A failure that the caller is told about. Its `code` is stable and its message names the cause. */
export class Refusal extends Error {
  readonly retryAfterSeconds?: number;

  constructor(
    readonly kind: RefusalKind,
    readonly code: string,
    message: string,
    options?: { cause?: unknown; retryAfterSeconds?: number },
  ) {
    super(message, options);
    this.retryAfterSeconds = options?.retryAfterSeconds ?? (kind === 'unavailable' ? 1 : undefined);
  }
}

/** Returns a refusal instead of throwing it, for one item of many that fails alone. */
export function attempt<Result>(work: () => Result): Result | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
