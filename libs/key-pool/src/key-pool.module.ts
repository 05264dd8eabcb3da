import { Module } from '@nestjs/common';
import { Claims } from './claims/claims.js';
import { ClientAccess } from './clients/client-access.js';
import { ClientAdmin } from './clients/client-admin.js';
import { Leases } from './leases/leases.js';
import { HighWaterMarks } from './pools/high-water-marks.js';
import { KeyInspector } from './pools/key-inspector.js';
import { PoolAdmin } from './pools/pool-admin.js';
import { PoolCatalog } from './pools/pool-catalog.js';
import { PoolKeeper } from './pools/pool-keeper.js';
import { PoolLock } from './pools/pool-lock.js';
import { Refills } from './pools/refills.js';
import { ReservedWords } from './words/reserved-words.js';

const services = [Leases, Claims, Refills, PoolAdmin, KeyInspector, ReservedWords, ClientAccess, ClientAdmin];

@Module({
  providers: [...services, PoolCatalog, PoolLock, PoolKeeper, HighWaterMarks],
  exports: services,
})
export class KeyPoolModule {}
