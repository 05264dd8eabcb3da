// The servers that Keywell is measured against: bare node:http, and grpc-js with no database.
import { createServer } from 'node:http';

const [kind, port] = process.argv.slice(2);
const ready = () => console.log('ready');

if (kind === 'http') {
  const headers = [
    'location',
    'https://example.com/articles/12345',
    'cache-control',
    'no-store',
    'content-length',
    '0',
  ];
  createServer((_request, response) => response.writeHead(302, headers).end()).listen(
    port,
    '127.0.0.1',
    ready,
  );
} else {
  const { Server, ServerCredentials } = await import('@grpc/grpc-js');
  const { services } = await import('../../test/support/grpc.js');
  const keys = Array.from({ length: 100_000 }, (_, i) => (36 ** 6 + i).toString(36));
  const server = new Server({ 'grpc.enable_channelz': 0 });
  server.addService(services.KeyService.service, {
    LeaseKeys: ({ request }, done) => done(null, { keys: keys.slice(0, request.count) }),
  });
  server.bindAsync(`127.0.0.1:${port}`, ServerCredentials.createInsecure(), ready);
}
