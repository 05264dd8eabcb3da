import { startProduct } from '../support/keywell.js';

let keywell, anyone, own;
beforeAll(async () => {
  keywell = await startProduct();
  anyone = keywell.as(null);
  own = { origin: `http://127.0.0.1:${keywell.env.PORT}` };
});

async function signIn(token, headers = own) {
  const [cookie] = (await anyone.post('/api/session', { token }, headers)).headers['set-cookie'];
  return { attributes: cookie, cookie: cookie.split(';')[0] };
}

const me = async ({ cookie }) => (await anyone.get('/api/me', { cookie })).status;

it('gives an opaque cookie that scripts and other sites have no use of', async () => {
  const { api_key } = await keywell.account();
  const { cookie, attributes } = await signIn(api_key);
  expect(attributes).toMatch(/^keywell_session=\w+; Max-Age=\d+; Path=\/api; HttpOnly; SameSite=Strict$/);
  expect(cookie).not.toContain(api_key.slice(3));
  expect(
    (await signIn(api_key, { origin: 'https://sho.example', host: 'sho.example' })).attributes,
  ).toContain('; Secure');

  const shorten = async (headers) =>
    (await anyone.shorten({ long_url: 'example.com' }, { cookie, ...headers })).status;
  expect([await shorten(own), await shorten({ origin: 'http://127.0.0.1:1' }), await shorten({})]).toEqual([
    201, 403, 403,
  ]);
  expect((await anyone.get('/api/admin/accounts', { cookie })).status).toBe(403);
  expect((await anyone.post('/api/session', { token: 'wrong' })).status).toBe(401);
  expect((await anyone.post('/api/session', { ticket: cookie.split('=')[1] })).status).toBe(401);
});

it('ends at sign-out, with its API key, and with the admin token', async () => {
  const team = await keywell.account();
  const [left, revoked, admin] = [
    await signIn(team.api_key),
    await signIn(team.api_key),
    await signIn(keywell.adminToken),
  ];
  await anyone.call('DELETE', '/api/session', undefined, { ...own, cookie: left.cookie });
  expect([await me(left), await me(revoked), await me(admin)]).toEqual([401, 200, 200]);
  await team.delete(`/api/keys/${(await team.get('/api/keys')).body.api_keys[0].id}`);
  expect(await me(revoked)).toBe(401);
  await keywell.restart({ ADMIN_TOKEN: 'a-new-admin-token' });
  expect(await me(admin)).toBe(401);
});

it('tells whether an alias is free without claiming it', async () => {
  const [team, other] = [await keywell.account(), await keywell.account()];
  const check = async (alias) => (await team.get(`/api/aliases/${alias}`)).body.problem?.code ?? 'free';
  expect([await check('spring'), await check('login'), await check('a%20b')]).toEqual([
    'free',
    'alias_reserved',
    'alias_invalid',
  ]);
  await other.link({ custom_alias: 'spring' });
  expect(await check('spring')).toBe('alias_taken');
});
