import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, startProduct } from '../support/keywell.js';
import { eventually, scratchDir } from '../support/processes.js';
import { PERSON } from '../support/visitors.js';

let keywell, admin, team;
beforeAll(async () => {
  keywell = await startProduct({ BASE_URL: 'https://sho.example' });
  admin = keywell.admin;
  must(201, await admin.post('/api/admin/domains', { host: 'go.example' }));
});
beforeEach(async () => {
  team = await keywell.account();
});

const upload = (file, query = {}, as = team) => as.post(`/api/import?${new URLSearchParams(query)}`, file);
const imported = async (...request) => must(200, await upload(...request));
const links = async () =>
  must(200, await team.get('/api/links')).links.sort((a, b) => (a.short_url < b.short_url ? -1 : 1));

function saved(contents) {
  const path = join(scratchDir(), 'links');
  writeFileSync(path, contents);
  return path;
}

const U = 'https://example.com/';

it.each([
  [
    'Shlink',
    `createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits\n2023-10-15T10:40:25+08:00,,a,https://old.example/a,${U}1,One,x|y z,7\n2023-10-16T00:00:00+00:00,go.example,mail+,https://go.example/mail+,${U}2,,,0\n2023-10-17T00:00:00+00:00,,%E5%A4%8F,https://old.example/%E5%A4%8F,${U}3,,,1`,
    [
      { short_url: 'https://go.example/mail%2B', clicks: 0 },
      { short_code: '夏' },
      {
        short_url: 'https://sho.example/a',
        created_at: '2023-10-15T02:40:25.000Z',
        tags: ['x', 'y z'],
        clicks: 7,
        forward_query: true,
        title: 'One',
      },
    ],
  ],
  [
    'YOURLS',
    `keyword,url,title,timestamp,ip,clicks\ny1,${U}a b/سلام,"Two\nlines",2019-08-12 00:53:34,192.0.2.1,12\n`,
    [
      {
        short_code: 'y1',
        long_url: `${U}a%20b/%D8%B3%D9%84%D8%A7%D9%85`,
        title: 'Two lines',
        created_at: '2019-08-12T00:53:34.000Z',
        clicks: 12,
        forward_query: false,
      },
    ],
  ],
  ["YOURLS's export plugin", `source,target,hits\r\n/y2/,${U},3\r\n`, [{ short_code: 'y2', clicks: 3 }]],
  [
    'Dub',
    `Short link,Destination URL,Clicks,Created at\nhttps://go.example/d1,${U},5,2024-05-01T09:00:00.000Z\n`,
    [
      {
        short_url: 'https://go.example/d1',
        clicks: 5,
        created_at: '2024-05-01T09:00:00.000Z',
        forward_query: true,
      },
    ],
  ],
  [
    'Kutt',
    JSON.stringify(
      {
        total: 2,
        data: [
          {
            address: 'k1',
            target: U,
            domain: null,
            description: 'Kept',
            expire_in: '2024-02-01T00:00:00.000Z',
            visit_count: 9,
            created_at: '2024-01-01T00:00:00.000Z',
            link: 'https://kutt.it/k1',
            password: false,
          },
          { address: 'k2', target: U, password: true },
        ],
      },
      null,
      2,
    ),
    [
      { short_code: 'k1', title: 'Kept', clicks: 9, state: 'expired' },
      { short_code: 'k2', state: 'disabled' },
    ],
  ],
  [
    'Bitly',
    `Link,Custom Link,Date created,Title,Destination URL,Engagements,Status\nbit.ly/3xYz,go.example/b1,2022-03-04 05:06:07 +0000,T,${U},"1,234",Active\n`,
    [
      { short_url: 'https://go.example/b1', clicks: 0, title: 'T' },
      { short_code: '3xYz', clicks: 1_234, created_at: '2022-03-04T05:06:07.000Z' },
    ],
  ],
  [
    "Bitly's other form",
    `Bitlink,Custom Bitlink,Long URL,Clicks,Status\nhttps://bit.ly/b2,,${U},2,Active\n`,
    [{ short_code: 'b2', clicks: 2 }],
  ],
  [
    'Rebrandly',
    `id,createdAt,shortUrl,domain,slashtag,destination\n9f,2021-06-07T08:09:10.000Z,go.example/r1,go.example,r1,${U}\n`,
    [{ short_url: 'https://go.example/r1', created_at: '2021-06-07T08:09:10.000Z' }],
  ],
  [
    'Short.io',
    `ID,Short URL,Path,Original URL,Title,Clicks\nlnk_1,https://go.example/007,7,${U},T,4\n`,
    [{ short_url: 'https://go.example/007', clicks: 4 }],
  ],
  ['a plain list', `${U}a\n\n# note\n${U}a\nexample.com/a`, [{ long_url: `${U}a` }, { long_url: `${U}a` }]],
  ['a list saved with empty columns', `${U}a,,\n,,\n`, [{ long_url: `${U}a` }]],
  [
    "links whose provider's default domain is a second one here",
    `domain,shortCode,shortUrl,longUrl\n,printed,https://go.example/printed,${U}\n`,
    [{ short_url: 'https://go.example/printed' }],
  ],
  [
    'codes that a spreadsheet took for a date or a number',
    `short_url,short_code,long_url,redirect_status,takedown\ngo.example/0042,42,${U}\ngo.example/mar1,1-Mar,${U}\n`,
    [{ short_code: '0042' }, { short_code: 'mar1' }],
  ],
  [
    'links that had stopped working',
    `code,url,status,takedown\ns1,${U},Expired\ns2,${U},Paused\ns3,${U},, Admin\n`,
    [{ state: 'disabled' }, { state: 'disabled' }, { takedown: 'admin' }],
  ],
  [
    'JSON Lines',
    `{"url":"${U}","code":"j1","tags":["a,b"]}\n\n{"code":"j2","url":"${U}"}\n`,
    [{ tags: ['a,b'] }, { short_code: 'j2' }],
  ],
])('imports %s, and changes nothing the second time', async (_name, file, expected) => {
  expect(await imported(file)).toMatchObject({ created: expected.length, problems: [] });
  expect(await imported(file)).toMatchObject({ created: 0, problems: [] });
  const all = await links();
  expect(all).toMatchObject(expected);
  for (const { short_code, domain, long_url, state } of all) {
    expect(await keywell.follow(short_code, { host: domain })).toBe(state === 'active' ? long_url : 410);
  }
});

describe('a file as people save it', () => {
  const clean = `url,title,created,clicks\n${U}1,Café €,2026-04-03,1234\n${U}2,"a, b",2026-04-25 14:30,5\n`;
  const dated = (first, second) => clean.replace('2026-04-03', first).replace('2026-04-25 14:30', second);
  const expected = [
    { title: 'a, b', created_at: '2026-04-25T14:30:00.000Z', clicks: 5 },
    { title: 'Café €', created_at: '2026-04-03T00:00:00.000Z', clicks: 1_234 },
  ];

  it.each([
    ['a byte-order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['CR', clean.replaceAll('\n', '\r')],
    ['semicolons', `sep=;\n${clean.replaceAll(/,(?! )/g, ';')}`],
    ['tabs', clean.replaceAll(/,(?! )/g, '\t')],
    ['titles and empty rows', `"Our links, 2026\nLink\n\n${clean.replaceAll('\n', '\n,,,\n\n')}`],
    ['other headers', clean.replace('url,title,created,clicks', ' Long URL , TITLE,Created_At,Clicks,')],
    ['thousands', clean.replace('1234', '"1,234"')],
    ['an exponent', clean.replace('1234', '1.234E+03')],
    ['a wrapped heading', clean.replace('clicks', '"Total\r\nclicks"')],
    ['spaces round quotes', clean.replace('"a, b"', ' "a, b" ')],
    [
      "JavaScript's dates",
      dated('2026-04-03', 'Sat Apr 25 2026 16:30:00 GMT+0200 (Central European Summer Time)'),
    ],
    ['the day first', dated('03/04/2026', '25.4.26 14:30')],
    ['the month first', dated('4/3/2026', '4/25/2026 2:30 PM')],
    ['names of months', dated('3 April 2026', '"Sat, Apr 25th, 2026 16:30 +02:00"')],
    ['numbers for dates', dated('46115', '1777127400')],
    ['a time zone', dated('2026-04-03 05:30', '2026-04-25T14:30Z'), { timezone: 'Asia/Kolkata' }],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le'), { encoding: 'utf-16le' }],
    ['Windows-1252', Buffer.from(clean.replace('€', '\x80'), 'latin1'), { encoding: 'windows-1252' }],
    ['unknown headers', clean.replace('url,title', 'Website,Name'), { map: 'url=website,title=Name' }],
  ])('gives the same links with %s', async (_name, file, query = {}) => {
    expect(await imported(file, query)).toMatchObject({ rows: 2, created: 2 });
    expect((await team.get('/api/links')).body.links).toMatchObject(expected);
  });

  it.each([
    [
      'dates that could be either',
      dated('03/04/2026', '05/04/2026'),
      /"03\/04\/2026" on line 2 .*`date_order`/,
    ],
    ['text that is not UTF-8', Buffer.from(clean, 'latin1'), /`encoding`/],
    ['no header', clean.slice(clean.indexOf('\n')), /`map` to url=COLUMN/],
    ['JSON Lines with no known field', `{"site":"${U}"}\n{"site":"${U}"}\n`, /`map` to url=COLUMN.*"site"/],
    ['JSON whose links are elsewhere', `{"shortUrls":{"data":[{"longUrl":"${U}"}]}}`, /JSON has no links/],
    ['a quote left open', clean.replace('Café', '"Café'), /Line 2: a quote/],
    ['a quote left open in a large file', `${clean}"${`${U}\n`.repeat(1e6)}`, /Line 4: .*quote/],
    ['broken JSON', `[\n{"url":"${U}"},\n{"url":]`, /Line 3: .*JSON/],
    ['nothing in it', ' \n', /empty/],
  ])('is refused whole, with the cause, for %s', async (_name, file, cause) => {
    expect(await upload(file)).toMatchObject({ status: 400, body: { detail: expect.stringMatching(cause) } });
    expect(await links()).toEqual([]);
  });
});

it('reports in a dry run exactly what the real run does, where one bad row stops nothing', async () => {
  const [leased] = (await keywell.kgs.LeaseKeys({ count: 1 })).keys;
  await admin.link({ custom_alias: 'theirs' });
  await admin.post('/api/admin/blocked-hosts', { hosts: ['bad.example'] });
  await admin.patch(`/api/admin/accounts/${team.id}`, { max_links: 1_202 });
  const bulk = Array.from({ length: 1_200 }, (_, i) => `bulk-${i},${U}${i},,`);
  const tail = [
    `bulk-0,${U}0`,
    `bulk-1,${U}other`,
    `theirs,${U}`,
    `login,${U}`,
    `a/b,${U}`,
    'x,hello',
    'x,bad.example',
    `x,${U},old.example`,
    `x,${U},,,5`,
    `${leased},${U}`,
    `,${U}`,
    `last,${U}`,
  ];
  const file = ['code,url,domain,notes', ...bulk, ...tail].join('\n');

  const rehearsal = await imported(file, { dry_run: true });
  expect(await links()).toEqual([]);
  expect((await keywell.kgs.InspectKey({ key: 'bulk-5' })).state).toBe('KEY_STATE_NEVER_ISSUED');
  expect(await imported(file)).toEqual({ ...rehearsal, dry_run: false });
  expect(rehearsal).toMatchObject({
    rows: 1_212,
    created: 1_202,
    unchanged: 1,
    conflicts: 2,
    invalid: 7,
    ignored_columns: ['notes'],
  });
  expect(rehearsal.problems.map(({ line, code }) => `${line} ${code}`)).toEqual([
    ...[
      '1203 alias_taken',
      '1204 alias_taken',
      '1205 alias_reserved',
      '1206 code_invalid',
      '1207 url_invalid',
    ],
    ...['1208 destination_blocked', '1209 domain_unknown', '1210 row_invalid', '1213 quota_exceeded'],
  ]);
  expect([await keywell.follow('bulk-1'), await keywell.follow(leased)]).toEqual([`${U}1`, U]);
  expect((await keywell.kgs.InspectKey({ key: 'bulk-5' })).state).toBe('KEY_STATE_CLAIMED');
});

it('claims no code for a row that is past the quota, and gives a repeated code to its first row', async () => {
  const file = (from) => [
    'code,url',
    ...Array.from({ length: 5_000 - from }, (_, i) => `quota_${from + i},${U}`),
  ];
  const small = await keywell.account({ max_links: 3_900 });
  const rows = file(0).toSpliced(900, 0, `quota_1,${U}again`);
  expect(await imported(rows.join('\n'), {}, small)).toMatchObject({ created: 3_900, conflicts: 1 });
  expect(await keywell.follow('quota_1')).toBe(U);
  expect(await imported(file(3_900).join('\n'), { dry_run: true })).toMatchObject({ created: 1_100 });
});

it('completes after a kill with no duplicates, for rows without a code too', async () => {
  const rows = Array.from({ length: 12_000 }, (_, i) => `${i % 2 ? `kill-${i}` : ''},${U}${i},2`);
  const command = [
    'import',
    saved(['code,url,clicks', ...rows].join('\n')),
    '--json',
    '--account-id',
    String(team.id),
  ];
  const count = async () => (await team.get('/api/me')).body.link_count;
  const cut = keywell.cli(command);
  await eventually(async () => (await count()) > 0);
  await keywell.kill();
  expect(await cut).toMatchObject({ code: 1, stderr: expect.stringContaining('Run the command again') });

  await keywell.restart();
  const done = await count();
  expect(JSON.parse((await keywell.cli(command)).stdout)).toMatchObject({
    created: 12_000 - done,
    unchanged: done,
  });
  const exported = (await team.get('/api/export?format=jsonl')).body
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([exported.length, new Set(exported.map(({ long_url }) => long_url)).size]).toEqual([12_000, 12_000]);
  expect(exported.filter(({ clicks }) => clicks !== 2)).toEqual([]);
});

it('shortens a spreadsheet with --out, and exits with 1 for its bad rows', async () => {
  const out = join(scratchDir(), 'out.csv');
  const run = await keywell.cli(['import', saved(`Campaign;URL\n=A;${U}\nB;${U}\nC;hello\n`), '--out', out]);
  expect(run).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Line 4: long_url'),
    stdout: expect.stringMatching(/ignored_columns +Campaign\ncreated +2/),
  });
  const [, first, second] = /^Campaign;URL;short_url\n'=A;.*;.*\/(\w+)\nB;.*;.*\/(\w+)\nC;hello;\n$/.exec(
    readFileSync(out, 'utf8'),
  );
  expect([first === second, await keywell.follow(first)]).toEqual([false, U]);
});

it('makes no duplicates when what --out wrote is imported, beside a "Short URL" of its own', async () => {
  const out = join(scratchDir(), 'out.csv');
  await keywell.cli(['import', saved(`URL,Short URL\n${U}again,\n`), '--out', out]);
  expect(await imported(readFileSync(out), {}, admin)).toMatchObject({ created: 0, unchanged: 1 });
});

it('names its flags on the command line, and takes no words into a URL', async () => {
  const ambiguous = await keywell.cli(['import', saved(`url,created\n${U},03/04/2026\n`)]);
  expect(ambiguous.stderr).toContain('Set --date-order to dmy or mdy');
  expect((await imported(`url\n${U}a,b\n${U}a,My title\n`)).problems).toMatchObject([{ line: 3 }]);
});

it('exports every field so that an import gives the same links, and a formula stays text', async () => {
  const later = new Date(Date.now() + 1e9).toISOString();
  const odd = {
    title: '=1+1',
    tags: ['a,b', '[c'],
    meta: { k: '"v"' },
    expires_at: later,
    expired_url: U,
    redirect_status: 308,
    forward_query: true,
  };
  await team.link({ ...odd, custom_alias: '-odd', domain: 'go.example' });
  await team.link({ title: ' indented' });
  await team.link({ title: "'=2 ", tags: ['@x', 'y'], starts_at: later });
  await imported(`code,url,clicks,archived\n50%25off,${U},40,\nshelved,${U},,true\n`);
  await keywell.visit('50%off', PERSON);
  await eventually(async () => (await team.get('/api/links/50%25off')).body.clicks === 41);
  await team.patch('/api/links/50%25off', { disabled: true });

  const exportOf = async (server, format, token) =>
    (await server.cli(['export', '--format', format], { KEYWELL_TOKEN: token })).stdout;
  const [csv, jsonl] = [
    await exportOf(keywell, 'csv', team.api_key),
    await exportOf(keywell, 'jsonl', team.api_key),
  ];
  expect(csv).toContain(",'=1+1,");
  expect(csv.trim().split('\n')).toHaveLength(6);
  expect((await team.get('/api/export?tag=y')).body.trim().split('\n')).toHaveLength(2);
  expect(await imported(csv, {}, admin)).toMatchObject({ unchanged: 5, ignored_columns: [] });

  for (const file of [csv, jsonl]) {
    const other = await startProduct({ BASE_URL: 'https://sho.example' });
    await other.admin.post('/api/admin/domains', { host: 'go.example' });
    expect(await imported(file, {}, other.admin)).toMatchObject({ created: 5 });
    expect(await exportOf(other, 'jsonl', other.adminToken)).toBe(jsonl);
    await other.kill();
  }
});

it("sends unknown codes to a domain's old provider, with their path", async () => {
  must(200, await admin.patch('/api/admin/domains/go.example', { fallback_url: 'https://old.example/s/' }));
  await team.link({ domain: 'go.example', custom_alias: 'moved' });
  const places = await Promise.all(
    ['/moved', '/caf%C3%A9?x=1', '/a/b', '/a//evil.example', '/api/nope'].map((path) =>
      keywell.follow(path, { host: 'go.example' }),
    ),
  );
  expect(places).toEqual([
    U,
    'https://old.example/s/caf%C3%A9?x=1',
    'https://old.example/s/a/b',
    'https://old.example/s/a//evil.example',
    404,
  ]);
});
