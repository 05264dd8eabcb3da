import { Client, credentials, Metadata, status } from '@grpc/grpc-js';
import fc from 'fast-check';
import { errorsIn, faultFinder, mostly, oddNumber, textLike } from '../support/bad-input.js';
import { services } from '../support/grpc.js';
import { startProduct } from '../support/keywell.js';
import { atCleanUp } from '../support/processes.js';

const METHODS = [services.KeyService, services.PoolAdminService].flatMap(({ service }) =>
  Object.entries(service),
);
const FAILURES = ['INTERNAL', 'UNKNOWN', 'UNAVAILABLE', 'DATA_LOSS', 'CANCELLED', 'UNIMPLEMENTED'];

let keywell, client;
beforeAll(async () => {
  keywell = await startProduct();
  await keywell.kgs.CreatePool({ name: 'spare', length: 7, low_mark: 0, high_mark: 0 });
  client = new Client(keywell.address, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  atCleanUp(() => client.close());
});

/** `known` has, by the name of a field, values that mean something to the server. */
function messages({ requestType, requestSerialize }, known) {
  const fields = requestType.type.field.map(({ name, type, label }) => {
    const value = {
      TYPE_BOOL: () => fc.boolean(),
      TYPE_STRING: () => textLike(known[name] ?? ['text', 'abcdefg', 'é'.repeat(128)]),
      TYPE_INT32: () => mostly(fc.constantFrom(...(known[name] ?? [0, 1, 1_000])), oddNumber, 3),
      TYPE_INT64: () => mostly(fc.constantFrom(...(known[name] ?? [0, 1, 1_000])), oddNumber, 3),
    }[type]();
    return [
      name,
      mostly(label === 'LABEL_REPEATED' ? fc.array(value, { maxLength: 4 }) : value, fc.constant(undefined)),
    ];
  });
  const whole = fc.record(Object.fromEntries(fields)).map(requestSerialize);
  const broken = fc.oneof(
    fc.tuple(whole, fc.nat(20)).map(([bytes, length]) => bytes.subarray(0, length)),
    // Field 15, which no request has, with any wire type. Type 3 opens a group, and so these nest deeply.
    fc
      .tuple(whole, fc.nat(7), fc.constantFrom(1, 50_000))
      .map(([bytes, wireType, length]) => Buffer.concat([bytes, Buffer.alloc(length, (15 << 3) | wireType)])),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );
  return mostly(whole, broken, 5);
}

/** Sends the bytes as they are. On the wire, a call with one reply is a stream of one. */
async function accepts({ path, responseDeserialize }, bytes) {
  const metadata = new Metadata();
  metadata.set('authorization', `Bearer ${keywell.adminToken}`);
  try {
    const replies = await client
      .makeServerStreamRequest(path, () => bytes, responseDeserialize, {}, metadata)
      .toArray();
    expect(JSON.stringify(replies)).not.toContain('_UNSPECIFIED');
    return replies.length > 0;
  } catch (error) {
    if (!error.metadata?.get('grpc-status-details-bin').length || FAILURES.includes(status[error.code]))
      throw error;
    return false;
  }
}

it('answers every RPC with its message or with a reason, whatever it is sent', async () => {
  expect(METHODS.length).toBeGreaterThan(15);
  const { check, faults } = faultFinder();
  for (const [name, method] of METHODS) {
    const known = {
      pool: ['spare'],
      pools: ['spare'],
      name: [name.toLowerCase()],
      alphabet: ['base58', 'digits', '!%_\\abcd'],
      length: [8, 14],
    };
    if (name !== 'CreateClient') await keywell.kgs.CreateClient({ name: known.name[0] });
    await check(name, messages(method, known), (bytes) => accepts(method, bytes));
  }
  expect({ faults, errors: errorsIn(keywell.log) }).toEqual({ faults: [], errors: [] });
}, 600_000);
