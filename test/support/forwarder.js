// Forwards each connection to the port that a file names at that moment. It is a process of its own, so that a
// busy test doesn't slow it.
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [port, targetFile] = process.argv.slice(2);

createServer({ noDelay: true }, (client) => {
  const server = connect({
    host: '127.0.0.1',
    port: Number(readFileSync(targetFile, 'utf8')),
    noDelay: true,
  });
  // Each end sees the other's failure as a closed connection.
  pipeline(client, server, client, () => undefined);
}).listen(Number(port), '127.0.0.1', () => console.log('Forwarding'));
