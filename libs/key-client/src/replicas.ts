import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import { Client, connectivityState, credentials, Metadata, type ServiceError } from '@grpc/grpc-js';
import type { MethodDefinition } from '@grpc/proto-loader';
import { parseInput, Refusal } from '@keywell/errors';
import { fromStatus } from '@keywell/kgs-proto';
import { z } from 'zod';

export interface ConnectionOptions {
  /** `host:port` of each replica, as an array or separated by commas. */
  address: string | string[];
  token: string;
  /** Turns TLS on. `ca` replaces the system's roots; `cert` and `key` are for mutual TLS. All are PEM. */
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer };
}

const connection = z.object({
  address: z.preprocess(
    (given) => (typeof given === 'string' ? given.split(',') : given),
    z.array(z.string().trim().min(1)).min(1),
  ),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, 'must be ASCII with no spaces'),
});

const SHUN_MS = 5_000;

const CHANNEL_OPTIONS = {
  // gRPC's default backs off to two minutes, and would keep clients away long after a KGS is back.
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 1_000,
  // By default a name is looked up at most every 30 s, and a restarted container may have a new address.
  'grpc.dns_min_time_between_resolutions_ms': 1_000,
  'grpc.keepalive_time_ms': 10_000,
  'grpc.keepalive_timeout_ms': 10_000,
  // A full lease of the longest keys is over the default of 4 MB.
  'grpc.max_receive_message_length': 16 * 2 ** 20,
  'grpc.enable_channelz': 0,
  'grpc.enable_retries': 0,
  // Or an http_proxy meant for other traffic would be sent the token.
  'grpc.enable_http_proxy': 0,
};

interface Replica {
  address: string;
  client: Client;
  /** A replica that failed is tried last until then. */
  shunnedUntil: number;
}

type Method = MethodDefinition<object, object>;

/** Spreads calls over the replicas of a KGS in turn, and moves on to the next when one fails. */
export class Replicas {
  private readonly replicas: Replica[];
  private isClosed = false;
  private readonly metadata = new Metadata();

  constructor({ tls, ...options }: ConnectionOptions) {
    const { address, token } = parseInput(connection, options);
    this.replicas = address.map((each) => ({
      address: each,
      client: createClient(each, tls),
      shunnedUntil: 0,
    }));
    // Clients that start together would otherwise all begin with the first replica.
    this.replicas.push(...this.replicas.splice(0, Math.floor(Math.random() * this.replicas.length)));
    this.metadata.set('authorization', `Bearer ${token}`);
  }

  /** For a call that is safe to repeat: each replica gets a try, with its own deadline. */
  async call<Reply>(method: Method, request: object, deadlineMs: number): Promise<Reply> {
    let failure: unknown;
    for (const replica of this.inTurn()) {
      try {
        return await this.send<Reply>(replica, method, request, deadlineMs);
      } catch (error) {
        if (this.isClosed) throw closed();
        if (!(error instanceof Refusal && error.kind === 'unavailable')) throw error;
        replica.shunnedUntil = Date.now() + SHUN_MS;
        failure = error;
      }
    }
    throw failure;
  }

  /** For a call that must not happen twice: one try, on a replica that is connected. */
  async callOnce<Reply>(method: Method, request: object, deadlineMs: number): Promise<Reply> {
    return this.send(await this.connected(), method, request, deadlineMs);
  }

  /** Ending the iteration, or the signal, cancels the call. */
  async *stream<Reply>(method: Method, request: object, signal?: AbortSignal): AsyncGenerator<Reply> {
    const { client, address } = await this.connected();
    const { path, requestSerialize, responseDeserialize } = method;
    const call = client.makeServerStreamRequest(
      path,
      requestSerialize,
      responseDeserialize,
      request,
      this.metadata,
    );
    // A cancelled call reports an error, maybe after the iteration has stopped listening.
    call.on('error', () => undefined);
    signal?.addEventListener('abort', () => call.cancel());
    try {
      if (!signal?.aborted) yield* call as AsyncIterable<Reply>;
    } catch (error) {
      if (!signal?.aborted) throw fromStatus(error as ServiceError, address);
    } finally {
      call.cancel();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const { client } of this.replicas) client.close();
  }

  private inTurn(): Replica[] {
    if (this.isClosed) throw closed();
    this.replicas.push(this.replicas.shift()!);
    const shunned = (replica: Replica): number => Number(replica.shunnedUntil > Date.now());
    return this.replicas.toSorted((a, b) => shunned(a) - shunned(b));
  }

  private async connected(): Promise<Replica> {
    const candidates = this.inTurn();
    for (const replica of candidates.slice(0, -1)) if (await connects(replica.client)) return replica;
    return candidates.at(-1)!;
  }

  private send<Reply>(
    { client, address }: Replica,
    method: Method,
    request: object,
    deadlineMs: number,
  ): Promise<Reply> {
    const { path, requestSerialize, responseDeserialize } = method;
    const options = { deadline: Date.now() + deadlineMs };
    return new Promise((resolve, reject) => {
      client.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        this.metadata,
        options,
        (error, reply) => (error ? reject(fromStatus(error, address)) : resolve(reply as Reply)),
      );
    });
  }
}

export function closed(): Refusal {
  return new Refusal('wrong_state', 'client_closed', 'The client is closed');
}

function createClient(address: string, tls: ConnectionOptions['tls']): Client {
  if (!tls) return new Client(address, credentials.createInsecure(), CHANNEL_OPTIONS);
  const host = address.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  if (!isIP(host))
    return new Client(address, credentials.createSsl(tls.ca, tls.key, tls.cert), CHANNEL_OPTIONS);
  // grpc-js would send the address as the server's name, which TLS forbids and newer Nodes refuse. Another
  // name is sent instead, and the certificate is still held to the address.
  const security = credentials.createSsl(tls.ca, tls.key, tls.cert, {
    checkServerIdentity: (_name, certificate) => checkServerIdentity(host, certificate),
  });
  return new Client(address, security, {
    ...CHANNEL_OPTIONS,
    'grpc.ssl_target_name_override': 'kgs.invalid',
  });
}

async function connects(client: Client): Promise<boolean> {
  const channel = client.getChannel();
  const deadline = Date.now() + 2_000;
  for (;;) {
    const state = channel.getConnectivityState(true);
    if (state !== connectivityState.IDLE && state !== connectivityState.CONNECTING)
      return state === connectivityState.READY;
    if (await new Promise((resolve) => channel.watchConnectivityState(state, deadline, resolve)))
      return false;
  }
}
