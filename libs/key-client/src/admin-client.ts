import { parseInput } from '@keywell/errors';
import {
  poolAdminService,
  requests,
  type PoolAdminService,
  type RefillPoolRequest,
  type RefillPoolResponse,
} from '@keywell/kgs-proto';
import { Replicas, type ConnectionOptions } from './replicas.js';

const DEADLINE_MS = 15_000;

type Unary = Exclude<keyof PoolAdminService, 'RefillPool'>;
type Reply<Method extends Unary> = Awaited<ReturnType<PoolAdminService[Method]>>;

/** Calls PoolAdminService. Requests are checked here too, as protobuf would wrap a number that is too large. */
export class AdminClient {
  private readonly replicas: Replicas;

  constructor(options: ConnectionOptions) {
    this.replicas = new Replicas(options);
  }

  async call<Method extends Unary>(
    method: Method,
    request: Partial<Parameters<PoolAdminService[Method]>[0]>,
  ): Promise<Reply<Method>> {
    return this.replicas.callOnce<Reply<Method>>(
      poolAdminService[method]!,
      parseInput(requests[method], request) as object,
      DEADLINE_MS,
    );
  }

  refill(request: RefillPoolRequest, signal?: AbortSignal): AsyncGenerator<RefillPoolResponse> {
    return this.replicas.stream(
      poolAdminService.RefillPool!,
      parseInput(requests.RefillPool, request),
      signal,
    );
  }

  close(): void {
    this.replicas.close();
  }
}
