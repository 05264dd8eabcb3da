import { AccountsModule } from '@keywell/accounts';
import { LinksModule } from '@keywell/links';
import { Module } from '@nestjs/common';
import { Exporter } from './exporter.js';
import { Importer } from './importer.js';

@Module({
  imports: [AccountsModule, LinksModule],
  providers: [Importer, Exporter],
  exports: [Importer, Exporter],
})
export class TransferModule {}
