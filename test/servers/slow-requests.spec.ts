import { once } from 'node:events';
import { connect } from 'node:net';
import { startProduct } from '../support/keywell.js';

let keywell;
beforeAll(async () => {
  keywell = await startProduct({ REQUEST_TIMEOUT_SECONDS: '2' });
});

const head = (path, ...headers) =>
  [
    `POST ${path} HTTP/1.1`,
    'host: localhost',
    `authorization: Bearer ${keywell.adminToken}`,
    'content-type: application/json',
    ...headers,
    '\r\n',
  ].join('\r\n');

/** Sends `start`, then `drip` again and again. `reply` is what has come when the server closes the connection. */
function open(start, drip) {
  const socket = connect(keywell.env.PORT, '127.0.0.1').setEncoding('utf8');
  let received = '';
  socket.on('data', (text) => (received += text)).write(start);
  const dripping = drip && setInterval(() => socket.write(drip), 50);
  const stop = () => clearInterval(dripping);
  // A drip that crosses the server's close is answered with a reset.
  const closed = new Promise((resolve) => socket.on('error', stop).on('close', resolve));
  const reply = closed.then(() => {
    stop();
    return { status: Number(received.split(' ')[1]), ...JSON.parse(received.split('\r\n\r\n')[1]) };
  });
  return { socket, stop, reply };
}

it('cuts off a request that stalls or trickles, and a file that stalls', async () => {
  const requests = {
    silence: open(''),
    stalledHeaders: open('GET /healthz HTTP/1.1\r\n'),
    trickledHeaders: open('GET /healthz HTTP/1.1\r\n', 'a: b\r\n'),
    stalledBody: open(`${head('/api/shorten', 'content-length: 60000')}{`),
    trickledBody: open(head('/api/shorten', 'content-length: 60000'), ' '),
    stalledFile: open(`${head('/api/import', 'content-length: 60000')}url\n`),
  };
  for (const [name, { reply }] of Object.entries(requests))
    expect([name, await reply]).toMatchObject([name, { status: 408, code: 'request_timeout' }]);
});

it('lets an import take as long as it keeps sending', async () => {
  const row = 'https://example.com/\n';
  const chunk = `${row.length.toString(16)}\r\n${row}\r\n`;
  const upload = open(head('/api/import', 'transfer-encoding: chunked', 'connection: close'), chunk);
  await once(upload.socket, 'connect');
  // Two requests in a row that began later have now run out of time.
  await open('').reply;
  await open('').reply;
  upload.stop();
  upload.socket.write('0\r\n\r\n');
  expect(await upload.reply).toMatchObject({ status: 200, created: 1, invalid: 0 });
});

it('explains broken HTTP and oversized headers in a problem document', async () => {
  expect(await open('GET /\0 HTTP/1.1\r\n\r\n').reply).toMatchObject({
    status: 400,
    code: 'invalid_request',
  });
  expect(await open(`GET /${'x'.repeat(17_000)} HTTP/1.1\r\n\r\n`).reply).toMatchObject({
    status: 431,
    code: 'headers_too_large',
  });
});
