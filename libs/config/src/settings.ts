import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { parseInput } from '@keywell/errors';
import { z } from 'zod';

const port = z
  .string()
  .refine((text) => /^\d+$/.test(text) && +text >= 1 && +text <= 65_535, 'must be a port, 1 to 65535')
  .transform(Number);

const origin = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true })
  .transform((text) => new URL(text))
  .refine((url) => url.href === `${url.origin}/`, 'must have no path, query or credentials')
  .transform((url) => url.origin);

const databaseUrl = z.string().regex(/^postgres(ql)?:\/\//, 'must be a postgres:// URL');

const token = z.string().regex(/^[!-~]{16,}$/, 'must be at least 16 ASCII characters, with no spaces');

const list = z.string().transform((text) => text.split(',').map((item) => item.trim()));

const redisUrls = list.pipe(
  z.array(z.url({ protocol: /^rediss?$/, error: 'must be a redis:// or rediss:// URL' })),
);

const count = z
  .string()
  .regex(/^\d{1,9}$/, 'must be a whole number')
  .transform(Number);

const fileContents = z.string().transform((path, context) => {
  try {
    return readFileSync(path);
  } catch (error) {
    context.addIssue((error as Error).message);
    return z.NEVER;
  }
});

const environment = z
  .object({
    HOST: z
      .string()
      .refine((host) => isIP(host) > 0 || z.regexes.hostname.test(host), 'must be an IP address or host name')
      .default('127.0.0.1'),
    PORT: port.default(3000),
    BASE_URL: origin.optional(),
    KEYWELL_URL: origin.optional(),
    DATA_DIR: z.string().default('data'),
    LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    METRICS_PORT: port.optional(),

    DATABASE_URL: databaseUrl.optional(),
    KGS_DATABASE_URL: databaseUrl.optional(),
    ANALYTICS_DATABASE_URL: databaseUrl.optional(),
    DATABASE_REPLICA_URLS: list.pipe(z.array(databaseUrl)).default([]),
    REDIS_URL: redisUrls.optional(),
    CLICK_QUEUE_URL: redisUrls.optional(),
    CLICK_BACKLOG_MB: count.pipe(z.number().min(1)).default(128),
    GEOIP_PATH: z.string().optional(),

    ADMIN_TOKEN: token.optional(),
    KGS_TOKEN: token.optional(),
    KEYWELL_TOKEN: token.optional(),

    KGS_PORT: port.default(50_051),
    KGS_ADDRESS: list
      .pipe(z.array(z.string().regex(/^(\[[\da-f:.]+\]|[\w.-]+):\d{1,5}$/i, 'must be host:port')))
      .optional(),
    KEY_POOL: z.string().default('default'),

    LINK_CACHE_MB: count.pipe(z.number().min(1)).default(64),
    EDGE_CACHE_SECONDS: count.pipe(z.number().max(3_600)).default(0),
    REQUEST_TIMEOUT_SECONDS: count.pipe(z.number().min(1).max(86_400)).default(30),
    TRUSTED_PROXIES: list
      .pipe(
        z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must be an IP address or CIDR range')),
      )
      .optional(),
    CORS_ORIGINS: list.pipe(z.array(z.union([z.literal('*'), origin], 'must be an origin or *'))).optional(),
    ALLOW_ANONYMOUS: z.stringbool().default(false),
    ANONYMOUS_PER_MINUTE: count.default(10),
    FAILED_SIGN_INS_PER_MINUTE: count.default(20),
    CREATES_PER_IP_PER_MINUTE: count.default(0),
    ARCHIVE_AFTER_DAYS: count.pipe(z.number().min(1).max(36_500)).optional(),
    PURGE_AFTER_DAYS: count.pipe(z.number().min(1).max(36_500)).optional(),
    SAFE_BROWSING_KEY: z.string().optional(),
    SAFE_BROWSING_URL: origin.default('https://safebrowsing.googleapis.com'),

    KGS_TLS_CERT: fileContents.optional(),
    KGS_TLS_KEY: fileContents.optional(),
    KGS_TLS_CLIENT_CA: fileContents.optional(),
    KGS_CA: fileContents.optional(),
    KGS_CLIENT_CERT: fileContents.optional(),
    KGS_CLIENT_KEY: fileContents.optional(),
  })
  .superRefine((env, context) => {
    const needs = [
      ['KGS_TLS_CERT', 'KGS_TLS_KEY'],
      ['KGS_TLS_KEY', 'KGS_TLS_CERT'],
      ['KGS_TLS_CLIENT_CA', 'KGS_TLS_CERT'],
      ['KGS_CLIENT_CERT', 'KGS_CLIENT_KEY'],
      ['KGS_CLIENT_KEY', 'KGS_CLIENT_CERT'],
      ['KGS_CLIENT_CERT', 'KGS_CA'],
    ] as const;
    for (const [given, needed] of needs) {
      if (env[given] && !env[needed]) context.addIssue(`${given} needs ${needed}`);
    }
    if (env.DATABASE_REPLICA_URLS.length > 0 && !env.DATABASE_URL) {
      context.addIssue('DATABASE_REPLICA_URLS needs DATABASE_URL');
    }
    if (env.KGS_TOKEN && env.KGS_TOKEN === env.ADMIN_TOKEN) {
      context.addIssue('KGS_TOKEN must differ from ADMIN_TOKEN');
    }
  })
  .transform((env) => ({
    ...env,
    DATA_DIR: resolve(env.DATA_DIR),
    baseUrl: env.BASE_URL ?? new URL(`http://localhost:${env.PORT}`).origin,
    ownUrl: `http://${reachableHost(env.HOST)}:${env.PORT}`,
    KEYWELL_URL: env.KEYWELL_URL ?? `http://${reachableHost(env.HOST)}:${env.PORT}`,
    KGS_ADDRESS: env.KGS_ADDRESS ?? [`${reachableHost(env.HOST)}:${env.KGS_PORT}`],
    KGS_DATABASE_URL: env.KGS_DATABASE_URL ?? env.DATABASE_URL,
    ANALYTICS_DATABASE_URL: env.ANALYTICS_DATABASE_URL ?? env.DATABASE_URL,
    kgsClientTls: env.KGS_CA && { ca: env.KGS_CA, cert: env.KGS_CLIENT_CERT, key: env.KGS_CLIENT_KEY },
  }));

/** Every setting, checked. Also the token that Nest injects it by. */
export type Settings = z.output<typeof environment>;
export const Settings = Symbol('Settings');

/** An empty variable counts as unset, which is how Compose passes one that is missing. */
export function readSettings(): Settings {
  return parseInput(
    environment,
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)),
  );
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

/** Where a client on this machine finds a server that listens on `host`. */
function reachableHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return '127.0.0.1';
  return isIP(host) === 6 ? `[${host}]` : host;
}
