import { Metadata, status, type ServiceError, type StatusObject } from '@grpc/grpc-js';
import type { MessageTypeDefinition } from '@grpc/proto-loader';
import { Refusal, type RefusalKind } from '@keywell/errors';
import { packageDefinition } from './services.js';

const CODES: Record<RefusalKind, status> = {
  invalid: status.INVALID_ARGUMENT,
  unauthenticated: status.UNAUTHENTICATED,
  forbidden: status.PERMISSION_DENIED,
  not_found: status.NOT_FOUND,
  conflict: status.ALREADY_EXISTS,
  wrong_state: status.FAILED_PRECONDITION,
  exhausted: status.RESOURCE_EXHAUSTED,
  unavailable: status.UNAVAILABLE,
  gone: status.NOT_FOUND,
  too_large: status.INVALID_ARGUMENT,
  mismatch: status.FAILED_PRECONDITION,
};

const DETAILS = 'grpc-status-details-bin';
const ERROR_INFO = 'type.googleapis.com/google.rpc.ErrorInfo';
const RETRY_INFO = 'type.googleapis.com/google.rpc.RetryInfo';

type Codec<Message> = MessageTypeDefinition<Message, Message>;

const codec = <Message>(name: string): Codec<Message> =>
  packageDefinition[`google.rpc.${name}`] as unknown as Codec<Message>;
const Status = codec<{ code: number; message: string; details: { type: string; value: Buffer }[] }>('Status');
const ErrorInfo = codec<{ reason: string; domain: string }>('ErrorInfo');
const RetryInfo = codec<{ retry_delay: { seconds: number } }>('RetryInfo');

export function toStatus({ kind, code, message, retryAfterSeconds: seconds }: Refusal): StatusObject {
  const details = [
    { type: ERROR_INFO, value: ErrorInfo.serialize({ reason: code.toUpperCase(), domain: 'keywell' }) },
  ];
  if (seconds) details.push({ type: RETRY_INFO, value: RetryInfo.serialize({ retry_delay: { seconds } }) });
  const metadata = new Metadata();
  metadata.set(DETAILS, Status.serialize({ code: CODES[kind], message, details }));
  return { code: CODES[kind], details: message, metadata };
}

/** The refusal that the KGS sent, or `kgs_unavailable` when the call failed in any other way. */
export function fromStatus(error: ServiceError, address: string): Refusal {
  const [encoded] = error.metadata.get(DETAILS);
  const details = encoded ? Status.deserialize(encoded as Buffer).details : [];
  const [info, retry] = [ERROR_INFO, RETRY_INFO].map((wanted) => details.find(({ type }) => type === wanted));
  const kind = (Object.keys(CODES) as RefusalKind[]).find((candidate) => CODES[candidate] === error.code);
  if (!info && kind === 'exhausted')
    return new Refusal('invalid', 'request_too_large', error.details, { cause: error });
  if (!info || !kind) {
    const message = `The KGS at ${address} is not available (${status[error.code]}: ${error.details.trim()})`;
    return new Refusal('unavailable', 'kgs_unavailable', message, { cause: error });
  }
  return new Refusal(kind, ErrorInfo.deserialize(info.value).reason.toLowerCase(), error.details, {
    cause: error,
    retryAfterSeconds: retry && RetryInfo.deserialize(retry.value).retry_delay.seconds,
  });
}
