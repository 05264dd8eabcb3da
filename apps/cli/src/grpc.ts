import { readSettings } from '@keywell/config';
import type { AdminClient, KeyClient } from '@keywell/key-client';
import { requireToken } from './credentials.js';

// gRPC takes a while to load, so only the commands that use it do.

export async function withKeyClient<Result>(
  pool: string,
  work: (client: KeyClient) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings();
  const { KeyClient } = await import('@keywell/key-client');
  const token = settings.KGS_TOKEN ?? requireToken(settings, 'KGS_TOKEN');
  const client = new KeyClient({
    address: settings.KGS_ADDRESS,
    tls: settings.kgsClientTls,
    token,
    pool,
    deadlineMs: 15_000,
  });
  return work(client).finally(() => client.close());
}

export async function withAdmin<Result>(work: (client: AdminClient) => Promise<Result>): Promise<Result> {
  const settings = readSettings();
  const { AdminClient } = await import('@keywell/key-client');
  const client = new AdminClient({
    address: settings.KGS_ADDRESS,
    tls: settings.kgsClientTls,
    token: requireToken(settings),
  });
  return work(client).finally(() => client.close());
}

export const callAdmin: AdminClient['call'] = (method, request) =>
  withAdmin((client) => client.call(method, request));
