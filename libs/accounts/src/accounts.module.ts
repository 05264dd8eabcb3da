import { Module } from '@nestjs/common';
import { AccountAdmin } from './account-admin.js';
import { AccountRecord } from './account-record.js';
import { ApiKeyRecord } from './api-key-record.js';
import { ApiKeys } from './api-keys.js';
import { Authenticator } from './authenticator.js';
import { CreateAccounts1798761600000 } from './migrations/create-accounts.js';
import { RateCounters } from './rate-counters.js';
import { RateLimits } from './rate-limits.js';
import { Sessions } from './sessions.js';

export const accountsTables = {
  entities: [AccountRecord, ApiKeyRecord],
  migrations: [CreateAccounts1798761600000],
  shardKeys: { accounts: null, api_keys: null, sessions: null },
};

const services = [AccountAdmin, ApiKeys, Authenticator, RateLimits, Sessions];

@Module({ providers: [...services, RateCounters], exports: services })
export class AccountsModule {}
