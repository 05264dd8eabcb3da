import type {
  handleServerStreamingCall,
  handleUnaryCall,
  Metadata,
  Server,
  ServiceDefinition,
  StatusObject,
} from '@grpc/grpc-js';
import { status } from '@grpc/grpc-js';
import { parseInput, Refusal } from '@keywell/errors';
import type { Caller } from '@keywell/key-pool';
import { requests, toStatus, type Checked } from '@keywell/kgs-proto';
import { log } from '@keywell/telemetry';
import { Histogram } from 'prom-client';

type Method = keyof typeof requests;

/** A service's methods as they are written here: the request is checked and the caller is known. */
export type Rpcs<Service> = {
  [Name in keyof Service & Method]: Service[Name] extends (request: never) => infer Reply
    ? (request: Checked<Name>, caller: Caller) => Reply
    : never;
};

const UNREADABLE = new Refusal(
  'invalid',
  'invalid_request',
  "The bytes are not this method's request message",
);

const duration = new Histogram({
  name: 'keywell_kgs_rpc_duration_seconds',
  help: 'Time to answer an RPC, by its outcome: ok or the reason of the failure',
  labelNames: ['method', 'outcome'],
  buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5],
});

/** Gives every method of a service the same steps: identify the caller, check the request, map failures. */
export function serve(
  server: Server,
  service: ServiceDefinition,
  rpcs: object,
  identify: (metadata: Metadata) => Caller | Promise<Caller>,
): void {
  for (const [name, { path, responseStream, requestDeserialize, responseSerialize }] of Object.entries(
    service,
  )) {
    const method = name as Method;
    const handler = (rpcs as Record<Method, (request: unknown, caller: Caller) => unknown>)[method].bind(
      rpcs,
    );

    async function run(
      call: { metadata: Metadata; request: unknown },
      reply: (result: unknown) => unknown,
      fail: (failure: Partial<StatusObject>) => void,
    ): Promise<void> {
      const start = performance.now();
      let outcome = 'ok';
      try {
        const caller = await identify(call.metadata);
        if (call.request === UNREADABLE) throw UNREADABLE;
        await reply(await handler(parseInput(requests[method], call.request), caller));
      } catch (err) {
        outcome = err instanceof Refusal ? err.code : 'internal';
        if (err instanceof Refusal) fail(toStatus(err));
        else {
          log.error({ err, method }, 'An RPC failed');
          fail({ code: status.INTERNAL, details: 'Internal error. The KGS has logged the cause' });
        }
      }
      duration.observe({ method, outcome }, (performance.now() - start) / 1_000);
    }

    const unary: handleUnaryCall<unknown, unknown> = (call, done) =>
      void run(call, (result) => done(null, result), done);
    const streaming: handleServerStreamingCall<unknown, unknown> = (call) => {
      const send = async (messages: unknown): Promise<void> => {
        for await (const message of messages as AsyncIterable<unknown>) {
          if (call.cancelled) return;
          call.write(message);
        }
        call.end();
      };
      void run(call, send, (failure) => call.emit('error', failure));
    };
    // If this threw, grpc-js would answer INTERNAL for what is the caller's mistake.
    const decode = (bytes: Buffer): unknown => {
      try {
        return requestDeserialize(bytes);
      } catch {
        return UNREADABLE;
      }
    };
    if (responseStream) server.register(path, streaming, responseSerialize, decode, 'serverStream');
    else server.register(path, unary, responseSerialize, decode, 'unary');
  }
}
