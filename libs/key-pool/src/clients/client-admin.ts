import { hashToken, newToken } from '@keywell/config';
import { KgsDatabase, isUniqueViolation } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import type { Checked, Client, CreateClientResponse } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import { PoolCatalog } from '../pools/pool-catalog.js';
import { BUILT_IN_CLIENTS, ClientAccess } from './client-access.js';
import { ClientRecord } from './client-record.js';

@Injectable()
export class ClientAdmin {
  constructor(
    private readonly database: KgsDatabase,
    private readonly catalog: PoolCatalog,
    private readonly access: ClientAccess,
  ) {}

  async create(request: Checked<'CreateClient'>): Promise<CreateClientResponse> {
    const taken = new Refusal(
      'conflict',
      'client_exists',
      `There is already a client named "${request.name}"`,
    );
    if (BUILT_IN_CLIENTS.includes(request.name)) throw taken;
    const token = newToken();
    const pools = (await this.existingPools(request.pools)) ?? ['default'];
    const client = { ...request, pools, token_hash: hashToken(token), created_at: new Date() };
    try {
      await this.database.transaction((transaction) => transaction.repository(ClientRecord).insert(client));
    } catch (error) {
      throw isUniqueViolation(error) ? taken : error;
    }
    return { client: describe(client), token };
  }

  async list(): Promise<Client[]> {
    const clients = await this.database.session((session) =>
      session.repository(ClientRecord).find({ order: { name: 'ASC' } }),
    );
    return clients.map(describe);
  }

  async update({ name, pools, ...limits }: Checked<'UpdateClient'>): Promise<Client> {
    return this.change(name, { ...limits, pools: await this.existingPools(pools) });
  }

  async rotateToken(name: string): Promise<CreateClientResponse> {
    const token = newToken();
    return { client: await this.change(name, { token_hash: hashToken(token) }), token };
  }

  revoke(name: string): Promise<Client> {
    return this.change(name, { token_hash: null });
  }

  private async change(name: string, changes: Partial<ClientRecord>): Promise<Client> {
    const client = await this.database.transaction(async (transaction) => {
      await transaction.repository(ClientRecord).update({ name }, { name, ...changes });
      return transaction.repository(ClientRecord).findOneBy({ name });
    });
    if (!client) throw new Refusal('not_found', 'client_not_found', `There is no client named "${name}"`);
    this.access.forget();
    return describe(client);
  }

  private async existingPools(names: string[]): Promise<string[] | undefined> {
    for (const name of names) await this.catalog.get(name);
    return names.length > 0 ? [...new Set(names)] : undefined;
  }
}

function describe({ name, pools, may_claim, keys_per_minute, token_hash, created_at }: ClientRecord): Client {
  return {
    name,
    pools,
    may_claim,
    keys_per_minute,
    revoked: token_hash === null,
    created_at: created_at.toISOString(),
  };
}
