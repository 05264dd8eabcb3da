import { once } from 'node:events';
import { createServer } from 'node:http';
import protobuf from 'protobufjs';
import { must, startProduct, times } from '../support/keywell.js';
import { atCleanUp, eventually } from '../support/processes.js';

/** A stand-in for Safe Browsing v5, with the limits that its reference gives and the replies that its users report. */
const google = { threats: new Set(['malware.example/']), asked: [], refusals: 0, status: 200 };

const SearchUrlsResponse = protobuf
  .parse(
    `syntax = "proto3";
    message ThreatUrl { string url = 1; repeated int32 threat_types = 2; }
    message Duration { int64 seconds = 1; int32 nanos = 2; }
    message SearchUrlsResponse { repeated ThreatUrl threats = 1; Duration cache_duration = 2; }`,
  )
  .root.lookupType('SearchUrlsResponse');

function answerAsGoogle(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://stand-in');
  const urls = searchParams.getAll('urls');
  const isBad =
    pathname !== '/v5/urls:search' ||
    searchParams.get('key') !== 'secret-key' ||
    searchParams.get('alt') === 'json' ||
    urls.length > 50 ||
    urls.join().includes('unreadable');
  const status = isBad ? 400 : google.status;
  if (status !== 200) {
    google.refusals++;
    return response.writeHead(status).end(JSON.stringify({ error: { code: status } }));
  }
  google.asked.push(...urls);
  // It names the expression that matched, and not the URL that was sent.
  const matched = [...google.threats].filter((expression) => urls.some((url) => url.includes(expression)));
  const threats = matched.map((url) => ({ url, threatTypes: [1] }));
  if (google.speaksJson)
    return response.end(JSON.stringify({ cacheDuration: '300s', ...(threats.length > 0 && { threats }) }));
  response.setHeader('content-type', 'application/x-protobuf');
  response.end(SearchUrlsResponse.encode({ threats, cacheDuration: { seconds: 300, nanos: 5 } }).finish());
}

let keywell, admin, team;
beforeAll(async () => {
  const server = createServer(answerAsGoogle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atCleanUp(() => server.close());
  keywell = await startProduct({
    SAFE_BROWSING_KEY: 'secret-key',
    SAFE_BROWSING_URL: `http://127.0.0.1:${server.address().port}`,
  });
  admin = keywell.admin;
  team = await keywell.account();
});

const path = ({ short_code }) => `/api/links/${short_code}`;
const statusOf = async ({ short_code }) => (await keywell.visit(short_code)).status;
const block = async (...hosts) => must(200, await admin.post('/api/admin/blocked-hosts', { hosts }));
const unblock = async (host) => must(204, await admin.delete(`/api/admin/blocked-hosts/${host}`));
const loadFeed = (text) =>
  admin.call('PUT', '/api/admin/blocklist-feeds/ads', text, { 'content-type': 'text/plain' });
const linksTo = async (urls) =>
  must(
    200,
    await team.post('/api/shorten/batch', { links: urls.map((long_url) => ({ long_url })) }),
  ).results.map(({ link }) => link);

describe('the blocklist', () => {
  it('refuses a host however it is spelled, on create and edit', async () => {
    await block('Evil.Example.', 'bücher.example', '192.0.2.1', '2001:db8:0::1');
    const link = await team.link({ long_url: 'https://notevil.example/' });
    const hosts = [
      'evil.example',
      'WWW.EVIL.example.:8443',
      'xn--bcher-kva.example',
      'BÜCHER.example',
      '0xC0.0.2.1',
      '3221225985',
      '[::ffff:192.0.2.1]',
      '[2001:DB8::1]',
    ];
    for (const url of hosts.map((host) => `http://${host}/`)) {
      const replies = [
        await team.shorten({ long_url: url }),
        await team.patch(path(link), { long_url: url }),
        await team.patch(path(link), { expired_url: url }),
      ];
      expect([url, ...replies.map(({ body }) => body.code)]).toEqual([
        url,
        ...Array(3).fill('destination_blocked'),
      ]);
    }
  });

  it('takes existing links down, and brings back only those that nothing else keeps down', async () => {
    const many = await linksTo(Array(1_100).fill('https://www.shady.example/'));
    const [stillBlocked, ownerDisabled, neighbour] = await linksTo([
      'a.shady.example',
      'shady.example',
      'unshady.example',
    ]);
    const viaExpiry = await team.link({ expired_url: 'shady.example' });
    await team.patch(path(ownerDisabled), { disabled: true });
    const statuses = () =>
      Promise.all([many[0], many.at(-1), viaExpiry, stillBlocked, ownerDisabled, neighbour].map(statusOf));
    expect(await statuses()).toEqual([302, 302, 302, 302, 410, 302]);

    await block('shady.example', 'a.shady.example');
    expect(await statuses()).toEqual([410, 410, 410, 410, 410, 302]);
    expect((await admin.patch(path(many[0]), { disabled: false })).body.code).toBe('destination_blocked');
    await unblock('shady.example');
    expect(await statuses()).toEqual([302, 302, 302, 410, 410, 302]);
    expect((await team.get(`${path(many[0])}/history`)).body.changes[1]).toMatchObject({
      actor: 'blocklist',
      after: { takedown: 'blocklist' },
    });
  });

  it('lets no link through that is created while its host is being blocked', async () => {
    const links = [];
    const creating = times(8, async () => {
      for (let reply; (reply = await team.shorten({ long_url: 'racing.example' })).status === 201;)
        links.push(reply.body);
    });
    await eventually(() => links.length > 50);
    await block('racing.example');
    await creating;
    expect(new Set(await Promise.all(links.map(statusOf)))).toEqual(new Set([410]));
  });

  it('follows a hosts file, and keeps the feed when a download has gone wrong', async () => {
    const links = await linksTo(['ads.example', 'two.example', 'bare.example']);
    const file =
      '\ufeff# Title\r\n127.0.0.1 localhost\r\n0.0.0.0\tads.example two.example # note\r\n\r\nbare.example\r\nnot a host\r\ncom';
    expect((await loadFeed(file)).body).toEqual({ added: 3, removed: 0, skipped_lines: [6, 7] });
    expect((await loadFeed('<html>Not found</html>')).body.code).toBe('feed_invalid');
    expect(await Promise.all(links.map(statusOf))).toEqual([410, 410, 410]);
    expect((await loadFeed('Please try again\nlater...\n0.0.0.0 co.uk\nstatus.example')).body.code).toBe(
      'feed_invalid',
    );
    await block('two.example');
    expect((await loadFeed('0.0.0.0 ads.example')).body).toMatchObject({ added: 0, removed: 2 });
    expect(await Promise.all(links.map(statusOf))).toEqual([410, 410, 302]);
  });
});

it("keeps a link that an admin took down out of its owner's reach", async () => {
  const link = await team.link({ long_url: 'example.com/taken-down' });
  expect((await admin.patch(path(link), { disabled: true })).body).toMatchObject({
    disabled: true,
    takedown: 'admin',
  });
  for (const patch of [{ disabled: false }, { long_url: 'example.org' }]) {
    expect((await team.patch(path(link), patch)).body.code).toBe('link_taken_down');
  }
  expect(await statusOf(link)).toBe(410);
  await admin.patch(path(link), { disabled: false });
  expect(await statusOf(link)).toBe(302);

  await team.patch(path(link), { disabled: true });
  for (const disabled of [true, false]) await admin.patch(path(link), { disabled });
  expect((await team.get(path(link))).body).toMatchObject({ disabled: true, takedown: null });
});

describe('Safe Browsing', () => {
  const goesDown = (link) => eventually(async () => (await statusOf(link)) === 410);

  it('takes down only the threat in a batch, whatever else is in it', async () => {
    const harmless = Array.from({ length: 120 }, (_, i) => `https://example.com/harmless/${i}#secret`);
    const links = await linksTo(['example.com/unreadable', 'https://www.malware.example/page', ...harmless]);
    await goesDown(links[1]);
    await eventually(() => harmless.every((url) => google.asked.includes(url.split('#')[0])));
    expect(new Set(await Promise.all(links.toSpliced(1, 1).map(statusOf)))).toEqual(new Set([302]));
    expect((await team.patch(path(links[1]), { disabled: false })).status).toBe(403);
    expect((await admin.patch(path(links[1]), { disabled: false })).body.state).toBe('active');
  });

  it('checks an edit, and remembers answers for as long as it is told to', async () => {
    const before = google.asked.length;
    const link = await team.link({ long_url: 'https://example.com/harmless/1#secret' });
    await team.patch(path(link), { expired_url: 'malware.example/edit' });
    await goesDown(link);
    expect(google.asked.slice(before)).toEqual(['https://malware.example/edit']);
  });

  it('also reads the JSON that the reference shows', async () => {
    google.speaksJson = true;
    const [harmless, threat] = await linksTo(['example.com/json', 'malware.example/json']);
    await goesDown(threat);
    expect(await statusOf(harmless)).toBe(302);
    google.speaksJson = false;
  });

  it('delays checks through a quota error and a restart, and loses none', async () => {
    Object.assign(google, { status: 429, refusals: 0 });
    const link = await team.link({ long_url: 'malware.example/outage' });
    await eventually(() => google.refusals > 0);
    expect(await statusOf(link)).toBe(302);
    await keywell.restart();
    google.status = 200;
    await goesDown(link);
    expect(keywell.log).toContain('429');
    expect(keywell.log).not.toContain('secret-key');
  });

  it('checks again after a day the links that are clicked', async () => {
    const [clicked, idle] = await linksTo(['turned.example/clicked', 'turned.example/idle']);
    await eventually(() => google.asked.includes(idle.long_url));
    await keywell.restart();
    google.threats.add('turned.example/');
    await keywell.sql(
      `UPDATE links.reputation_checks SET due_at = NULL, checked_at = now() - interval '25 hours'`,
    );
    await goesDown(clicked);
    expect((await team.get(path(idle))).body.state).toBe('active');
  });
});
