import { Agent, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { atCleanUp } from './processes.js';

const agent = new Agent({ keepAlive: true, timeout: 4_000 });
atCleanUp(() => agent.destroy());

/** Sends the path and headers exactly as given, which fetch would not. A body that is not text goes as JSON. */
export function send(port, method, path, { body, headers } = {}) {
  const payload =
    body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const type =
    payload === undefined
      ? {}
      : { 'content-type': 'application/json', 'content-length': Buffer.byteLength(payload) };
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port, method, path, agent, headers: { ...type, ...headers } };
    const read = async (response) => {
      const bytes = await buffer(response);
      const isJson =
        /^application\/(problem\+)?json/.test(response.headers['content-type'] ?? '') && bytes.length > 0;
      return {
        status: response.statusCode,
        headers: response.headers,
        bytes,
        body: isJson ? JSON.parse(bytes) : bytes.toString(),
      };
    };
    request(options, (response) => read(response).then(resolve, reject))
      .on('error', reject)
      .end(payload);
  });
}
