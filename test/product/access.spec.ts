import { must, startProduct } from '../support/keywell.js';

// Stated here and not read from the document, so that a route that is opened by mistake fails the test.
const PUBLIC = ['GET /healthz', 'GET /readyz', 'GET /{code}', 'POST /api/session', 'DELETE /api/session'];

it('gives no token, a read-only key and a stranger only what they should have, on every route', async () => {
  const keywell = await startProduct();
  const [owner, stranger] = [await keywell.account(), await keywell.account()];
  const reader = must(201, await owner.post('/api/keys', { name: 'reader', read_only: true }));
  const link = await owner.link({ custom_alias: 'owned', title: 'confidential' });
  const { paths } = (await keywell.visit('/api/docs/openapi.json')).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path]),
  );
  expect(routes.length).toBeGreaterThan(30);

  const seen = {};
  const expected = {};
  for (const [method, template] of routes) {
    const route = `${method} ${template}`;
    const path = template
      .replace('{code}', 'owned')
      .replace('{id}', reader.id)
      .replaceAll(/\{\w+\}/g, 'default');
    const ask = async (token) => {
      const { status, bytes } = await keywell.as(token).call(method, path, method === 'GET' ? undefined : {});
      if (token !== reader.api_key) expect(bytes.toString()).not.toContain('confidential');
      return [401, 403, 404, 500].includes(status) ? status : 'allowed';
    };
    seen[route] = {
      nobody: await ask(null),
      reader: await ask(reader.api_key),
      stranger: await ask(stranger.api_key),
    };

    if (PUBLIC.includes(route))
      expected[route] = { nobody: 'allowed', reader: 'allowed', stranger: 'allowed' };
    else if (template.startsWith('/api/admin/'))
      expected[route] = { nobody: 401, reader: 403, stranger: 403 };
    else
      expected[route] = {
        nobody: 401,
        reader: method === 'GET' && !template.includes('{alias}') ? 'allowed' : 403,
        stranger: /\{(code|id)\}/.test(template) ? 404 : 'allowed',
      };
  }
  expect(seen).toEqual(expected);
  expect((await keywell.admin.get('/api/links/owned')).body).toMatchObject({
    version: link.version,
    state: 'active',
  });
});
