import { Claims, ClientAccess, Leases, type Caller } from '@keywell/key-pool';
import type { Checked, ClaimKeysResponse, KeyService, LeaseKeysResponse } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import type { Rpcs } from './rpc.js';

/**
 * A LeaseKeysResponse on the wire. protobufjs makes two objects for each key, and collecting them took most of a
 * large lease's time. A pool's keys are ASCII and of one length below 128, so each has the same two bytes in front.
 */
export function encodeKeys({ keys }: LeaseKeysResponse): Buffer {
  const tagAndLength = String.fromCharCode(0x0a, keys[0]!.length);
  return Buffer.from(tagAndLength + keys.join(tagAndLength), 'latin1');
}

@Injectable()
export class KeyRpcs implements Rpcs<KeyService> {
  constructor(
    private readonly access: ClientAccess,
    private readonly leases: Leases,
    private readonly claims: Claims,
  ) {}

  async LeaseKeys({ pool, count }: Checked<'LeaseKeys'>, caller: Caller): Promise<LeaseKeysResponse> {
    return {
      keys: await this.access.admit(caller, pool, count, () => this.leases.lease(caller.name, pool, count)),
    };
  }

  async ClaimKeys(request: Checked<'ClaimKeys'>, caller: Caller): Promise<ClaimKeysResponse> {
    this.access.requireClaiming(caller);
    return {
      results: await this.access.admit(caller, request.pool, request.keys.length, () =>
        this.claims.claim(caller.name, request),
      ),
    };
  }
}
