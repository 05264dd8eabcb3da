import { resolve } from 'node:path';
import { tokenPath, type Settings } from '@keywell/config';

/** The settings that a client in another terminal needs in order to find this server. */
const LOCATING = ['HOST', 'KGS_PORT', 'KGS_CA', 'KGS_CLIENT_CERT', 'KGS_CLIENT_KEY'];

const quote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Where everything is, and commands to paste. It never shows a token, as output often ends up in logs. */
export function banner(
  settings: Settings,
  { kgs, api, redirectOnly }: { kgs?: boolean; api?: boolean; redirectOnly?: boolean },
  embedded: boolean,
  signInLink?: string,
): string {
  if (!kgs && !api) return 'Keywell is running as a worker. Ctrl-C stops it.\n';
  const { HOST, PORT, KGS_PORT, DATA_DIR, ADMIN_TOKEN, ownUrl } = settings;
  if (redirectOnly) return `Keywell is running, and only redirects, on ${HOST}:${PORT}. Ctrl-C stops it.\n`;
  const tokenFile = tokenPath(settings, 'ADMIN_TOKEN');
  const token = ADMIN_TOKEN ? '$ADMIN_TOKEN' : `$(cat ${quote(tokenFile)})`;
  const variables = LOCATING.filter((name) => process.env[name]).map(
    (name) => `${name}=${quote(process.env[name]!)} `,
  );
  if (DATA_DIR !== resolve('data')) variables.push(`DATA_DIR=${quote(DATA_DIR)} `);

  const lines = [
    'Keywell is running. Ctrl-C stops it.\n',
    api && `  URL API      ${settings.baseUrl} (listening on ${HOST}:${PORT}, docs at /api/docs)`,
    api && `  Console      ${signInLink ? `${signInLink} (signs in once)` : `${settings.baseUrl}/admin/`}`,
    kgs && `  KGS (gRPC)   ${HOST}:${KGS_PORT}`,
    `  Data         ${embedded ? DATA_DIR : `PostgreSQL, and ${DATA_DIR}`}`,
    `  Admin token  ${ADMIN_TOKEN ? 'from ADMIN_TOKEN' : tokenFile}`,
    '\nTry it from another terminal:\n',
    api &&
      `  curl ${quote(`${ownUrl}/api/shorten`)} -H "Authorization: Bearer ${token}" ` +
        `-H 'Content-Type: application/json' -d '{"long_url": "https://example.com/a/long/path"}'`,
    kgs && `  ${variables.join('')}npx keywell keys lease 5`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
