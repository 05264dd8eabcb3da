import { Settings, Tokens } from '@keywell/config';
import { AdminClient } from '@keywell/key-client';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';

/** The KGS's admin service, which the admin routes forward to under the token that both apps share. */
@Injectable()
export class KgsAdmin extends AdminClient implements OnApplicationShutdown {
  constructor(@Inject(Settings) settings: Settings, tokens: Tokens) {
    super({ address: settings.KGS_ADDRESS, tls: settings.kgsClientTls, token: tokens.admin });
  }

  onApplicationShutdown(): void {
    this.close();
  }
}
