import type { Problem } from './types';

/** A call that did not succeed. Its message is fit to show. */
export class Failure extends Error {
  readonly status: number;
  readonly code: string;

  constructor({ status, code, detail }: Pick<Problem, 'status' | 'code' | 'detail'>) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  static unreachable(): Failure {
    return new Failure({
      status: 0,
      code: 'unreachable',
      detail: 'Keywell did not answer. Check your connection',
    });
  }

  /** A proxy in front of Keywell may answer with something other than a problem document. */
  static async of(response: Response): Promise<Failure> {
    const { status, headers } = response;
    if (headers.get('content-type')?.startsWith('application/problem+json')) {
      return new Failure((await response.json()) as Problem);
    }
    return new Failure({ status, code: 'unexpected', detail: `The server answered with status ${status}` });
  }
}

export function hasStatus(error: unknown, status: number): error is Failure {
  return error instanceof Failure && error.status === status;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : 'Something went wrong';
}
