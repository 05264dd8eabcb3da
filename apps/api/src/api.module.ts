import { AbuseModule } from '@keywell/abuse';
import { AccountsModule } from '@keywell/accounts';
import { ClicksModule } from '@keywell/clicks';
import { LinksModule, RedirectsModule } from '@keywell/links';
import { TransferModule } from '@keywell/transfer';
import { Module } from '@nestjs/common';
import { AccountsController } from './controllers/accounts.controller.js';
import { ApiKeysController } from './controllers/api-keys.controller.js';
import { BlocklistController } from './controllers/blocklist.controller.js';
import { DomainsController } from './controllers/domains.controller.js';
import { HealthController } from './controllers/health.controller.js';
import { KgsClientsController } from './controllers/kgs-clients.controller.js';
import { LinksController } from './controllers/links.controller.js';
import { PoolsController } from './controllers/pools.controller.js';
import { RedirectController } from './controllers/redirect.controller.js';
import { ReservedWordsController } from './controllers/reserved-words.controller.js';
import { SessionController } from './controllers/session.controller.js';
import { ShortenController } from './controllers/shorten.controller.js';
import { StatsController } from './controllers/stats.controller.js';
import { TransferController } from './controllers/transfer.controller.js';
import { Gate } from './http/gate.js';
import { KgsAdmin } from './kgs-admin.js';

@Module({
  imports: [AccountsModule, AbuseModule, ClicksModule, LinksModule, TransferModule],
  controllers: [
    ShortenController,
    LinksController,
    StatsController,
    TransferController,
    AccountsController,
    ApiKeysController,
    SessionController,
    DomainsController,
    BlocklistController,
    PoolsController,
    ReservedWordsController,
    KgsClientsController,
    HealthController,
    RedirectController,
  ],
  providers: [Gate, KgsAdmin],
})
export class ApiModule {}

@Module({ imports: [ClicksModule, RedirectsModule], controllers: [HealthController, RedirectController] })
export class RedirectOnlyModule {}
