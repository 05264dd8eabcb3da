import type { Schema } from '@keywell/database';
import { ClientRecord } from './clients/client-record.js';
import { CreateKgs1798761600000 } from './migrations/create-kgs.js';
import { PoolRecord } from './pools/pool-record.js';

export const kgsSchema: Schema = {
  name: 'kgs',
  entities: [PoolRecord, ClientRecord],
  migrations: [CreateKgs1798761600000],
};
