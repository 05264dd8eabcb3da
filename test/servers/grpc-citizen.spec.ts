import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KeyClient } from 'keywell/client';
import { startPart, TOKENS } from '../support/cluster.js';
import { services } from '../support/grpc.js';
import { Postgres } from '../support/postgres.js';
import { eventually, output, ROOT, run, scratchDir } from '../support/processes.js';

let postgres, kgs;
beforeAll(async () => {
  postgres = await Postgres.create();
  kgs = await startPart('kgs', postgres);
});

const grpcurl = (...args) => run('grpcurl', ['-plaintext', ...args]);

it('runs every grpcurl call of the manual as written, and the manual has one for every RPC', async () => {
  const manual = readFileSync(join(ROOT, 'docs/kgs.md'), 'utf8');
  const script = [...manual.matchAll(/```sh\n([^]*?)```/g)]
    .map(([, block]) => block)
    .filter((block) => /grpcurl|^kgs /m.test(block))
    .join('');
  const env = { PATH: process.env.PATH, TOKEN: TOKENS.ADMIN_TOKEN };
  const replies = await output('sh', ['-ec', script.replaceAll('127.0.0.1:50051', kgs.address)], { env });
  expect(replies).toContain('CLAIM_OUTCOME_GRANTED');
  const methods = [services.KeyService, services.PoolAdminService].flatMap(({ service }) =>
    Object.keys(service),
  );
  expect(methods.filter((method) => !script.includes(`/${method}`))).toEqual([]);
});

it('explains a failure in the standard details', async () => {
  const { token } = await kgs.kgs.CreateClient({ name: 'slow', keys_per_minute: 5 });
  const lease = () =>
    grpcurl(
      '-H',
      `authorization: Bearer ${token}`,
      '-d',
      '{"count": 5}',
      kgs.address,
      'keywell.kgs.v1.KeyService/LeaseKeys',
    );
  await lease();
  expect((await lease()).stderr).toMatch(
    /ResourceExhausted[^]*ErrorInfo[^]*"RATE_LIMITED"[^]*RetryInfo[^]*"seconds": "\d+"/,
  );
});

it('serves the Python example', async () => {
  const folder = scratchDir();
  await output('/usr/bin/python3', [
    '-m',
    'grpc_tools.protoc',
    `-I${ROOT}/proto`,
    `--python_out=${folder}`,
    `--grpc_python_out=${folder}`,
    'keywell/kgs/v1/kgs.proto',
  ]);
  const env = { PYTHONPATH: folder, KGS_ADDRESS: kgs.address, KGS_TOKEN: TOKENS.KGS_TOKEN };
  expect(await output('/usr/bin/python3', [join(ROOT, 'examples/lease.py')], { env })).toMatch(
    /^(\w{7}\n){5}spring-sale CLAIM_OUTCOME_GRANTED\n$/,
  );
});

it('speaks TLS, and with a client CA only to clients that it signed', async () => {
  const cwd = scratchDir();
  const file = (name) => join(cwd, name);
  const certify = (name, ...args) =>
    output(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'ec',
        '-pkeyopt',
        'ec_paramgen_curve:P-256',
        '-nodes',
        '-subj',
        `/CN=${name}`,
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.pem`,
        ...args,
      ],
      { cwd },
    );
  await certify('ca');
  await certify('stranger');
  for (const name of ['server', 'client'])
    await certify(name, '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'subjectAltName=IP:127.0.0.1');

  const server = await startPart('start', postgres, {
    KGS_TLS_CERT: file('server.pem'),
    KGS_TLS_KEY: file('server.key'),
    KGS_CA: file('ca.pem'),
  });
  const pem = (name) => readFileSync(file(name));
  const works = async (tls, { address } = server) => {
    const client = new KeyClient({ address, token: TOKENS.KGS_TOKEN, tls });
    return client
      .take()
      .then(
        () => true,
        () => false,
      )
      .finally(() => client.close());
  };
  const ca = pem('ca.pem');
  const as = (name) => ({ ca, cert: pem(`${name}.pem`), key: pem(`${name}.key`) });
  expect([await works(undefined), await works({ ca: pem('stranger.pem') }), await works({ ca })]).toEqual([
    false,
    false,
    true,
  ]);

  await certify('elsewhere', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'subjectAltName=IP:127.0.0.2');
  const elsewhere = await startPart('kgs', postgres, {
    KGS_TLS_CERT: file('elsewhere.pem'),
    KGS_TLS_KEY: file('elsewhere.key'),
  });
  expect(await works({ ca }, elsewhere)).toBe(false);
  await elsewhere.stop();

  await server.restart({
    KGS_TLS_CLIENT_CA: file('ca.pem'),
    KGS_CLIENT_CERT: file('client.pem'),
    KGS_CLIENT_KEY: file('client.key'),
  });
  expect([await works({ ca }), await works(as('stranger')), await works(as('client'))]).toEqual([
    false,
    false,
    true,
  ]);
  expect((await server.admin.link({ custom_alias: 'over-tls' })).short_code).toBe('over-tls');
  expect((await server.cli('pools status')).code).toBe(0);
});

it('reports the health of its database', async () => {
  const health = async () =>
    JSON.parse((await grpcurl(kgs.address, 'grpc.health.v1.Health/Check')).stdout).status;
  expect(await health()).toBe('SERVING');
  await postgres.stop();
  await eventually(async () => (await health()) === 'NOT_SERVING');
  await expect(kgs.kgs.LeaseKeys({ count: 5_000 })).rejects.toMatchObject({ status: 'UNAVAILABLE' });
  await postgres.start();
  await eventually(async () => (await health()) === 'SERVING');
});
