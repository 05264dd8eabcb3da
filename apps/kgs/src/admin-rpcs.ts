import { ClientAdmin, KeyInspector, PoolAdmin, Refills, ReservedWords } from '@keywell/key-pool';
import type { PoolAdminService } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import type { Rpcs } from './rpc.js';

@Injectable()
export class AdminRpcs {
  readonly methods: Rpcs<PoolAdminService>;

  constructor(
    pools: PoolAdmin,
    refills: Refills,
    inspector: KeyInspector,
    words: ReservedWords,
    clients: ClientAdmin,
  ) {
    this.methods = {
      CreatePool: async (request) => ({ pool: await pools.create(request) }),
      GetPool: async ({ pool }) => ({ pool: await pools.get(pool) }),
      ListPools: async () => ({ pools: await pools.list() }),
      UpdatePool: async (request) => ({ pool: await pools.update(request) }),
      RefillPool: (request) => refills.add(request),
      SkipAhead: async (request) => ({ pool: await pools.skipAhead(request) }),
      InspectKey: (request) => inspector.inspect(request),

      AddReservedWords: async (request) => ({ added: await words.add(request.words) }),
      RemoveReservedWords: async (request) => ({ removed: await words.remove(request.words) }),
      ListReservedWords: () => words.list(),

      CreateClient: (request) => clients.create(request),
      ListClients: async () => ({ clients: await clients.list() }),
      UpdateClient: async (request) => ({ client: await clients.update(request) }),
      RotateClientToken: ({ name }) => clients.rotateToken(name),
      RevokeClient: async ({ name }) => ({ client: await clients.revoke(name) }),
    };
  }
}
