// A client of the KGS made from the .proto alone, as a user would make one.
import { join } from 'node:path';
import { credentials, loadPackageDefinition, Metadata, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { atCleanUp, ROOT } from './processes.js';

export const services = loadPackageDefinition(
  loadSync(join(ROOT, 'proto/keywell/kgs/v1/kgs.proto'), {
    keepCase: true,
    longs: Number,
    enums: String,
    defaults: true,
  }),
).keywell.kgs.v1;

/** Each RPC as an async function. A stream gives all its messages; a failure has the status's name in `status`. */
export function connect(address, token) {
  const metadata = new Metadata();
  if (token) metadata.set('authorization', `Bearer ${token}`);
  const rpcs = { streams: {} };
  for (const Service of [services.KeyService, services.PoolAdminService]) {
    const options = {
      'grpc.initial_reconnect_backoff_ms': 50,
      'grpc.max_reconnect_backoff_ms': 100,
      'grpc.enable_http_proxy': 0,
    };
    const client = new Service(address, credentials.createInsecure(), {
      ...options,
      'grpc.use_local_subchannel_pool': 1,
    });
    atCleanUp(() => client.close());
    for (const [name, { responseStream }] of Object.entries(Service.service)) {
      const unary = (request) =>
        new Promise((resolve, reject) =>
          client[name](request, metadata, (error, reply) => (error ? reject(error) : resolve(reply))),
        );
      rpcs.streams[name] = (request) => client[name](request, metadata);
      rpcs[name] = (request = {}) =>
        (responseStream ? rpcs.streams[name](request).toArray() : unary(request)).catch((error) => {
          throw Object.assign(error, { status: status[error.code] });
        });
    }
  }
  return rpcs;
}
