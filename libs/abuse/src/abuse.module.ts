import { Module } from '@nestjs/common';
import { Blocklist } from './blocklist.js';
import { CreateBlocklist1798761600001 } from './migrations/create-blocklist.js';
import { SafeBrowsing } from './safe-browsing.js';

export const abuseTables = {
  migrations: [CreateBlocklist1798761600001],
  shardKeys: { blocked_hosts: null, blocklist_changes: null },
};

@Module({ providers: [Blocklist, SafeBrowsing], exports: [Blocklist, SafeBrowsing] })
export class AbuseModule {}
