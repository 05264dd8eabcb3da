import { KgsDatabase } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import type { Checked, Claim, InspectKeyResponse, KeyState } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import { isClaimable } from '../claims/claims.js';
import { areReserved } from '../words/reserved-words.js';
import { PoolCatalog } from './pool-catalog.js';

const FIND_CLAIMS = `
  SELECT client, holder, scope, claimed_at FROM kgs.claims WHERE pool_id = $1 AND key = $2 ORDER BY scope LIMIT 100`;

const FIND_LEASE = `
  SELECT $2 < leased_to AS passed, client, used.leased_at
  FROM kgs.pools LEFT JOIN
    (SELECT * FROM kgs.used_keys WHERE pool_id = $1 AND first <= $2 ORDER BY first DESC LIMIT 1) AS used ON $2 < next
  WHERE id = $1`;

@Injectable()
export class KeyInspector {
  constructor(
    private readonly database: KgsDatabase,
    private readonly catalog: PoolCatalog,
  ) {}

  async inspect({ pool: name, key }: Checked<'InspectKey'>): Promise<InspectKeyResponse> {
    if (!isClaimable(key)) {
      throw new Refusal(
        'invalid',
        'key_invalid',
        'key: must be 1 to 256 bytes of UTF-8, with no control characters',
      );
    }
    const { id, space } = await this.catalog.get(name);
    const [number] = space.numbersOf([key]);
    const only = (state: KeyState): InspectKeyResponse => ({ state, claims: [] });

    return this.database.session(async (session) => {
      const rows = await session.query<Omit<Claim, 'claimed_at'> & { claimed_at: Date }>(FIND_CLAIMS, [
        id,
        key,
      ]);
      const claims = rows.map((row) => ({ ...row, claimed_at: row.claimed_at.toISOString() }));
      if (claims.length > 0) return { state: 'KEY_STATE_CLAIMED', claims };

      const [reserved] = await areReserved(session, [key]);
      if (number !== null && space.drops(key)) return only('KEY_STATE_RESERVED');

      const [use] = await session.query<{ passed: boolean | null; client: string | null; leased_at: Date }>(
        FIND_LEASE,
        [id, number],
      );
      if (!use?.client && reserved) return only('KEY_STATE_RESERVED');
      if (!use?.client) return only(use?.passed ? 'KEY_STATE_SKIPPED' : 'KEY_STATE_NEVER_ISSUED');
      return {
        ...only(reserved ? 'KEY_STATE_RESERVED' : 'KEY_STATE_LEASED'),
        lease: { client: use.client, leased_at: use.leased_at.toISOString() },
      };
    });
  }
}
