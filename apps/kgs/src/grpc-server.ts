import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import { Server, ServerCredentials, setLogger, type Metadata } from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { readBearer, Settings } from '@keywell/config';
import { KgsDatabase } from '@keywell/database';
import { ClientAccess, type Caller } from '@keywell/key-pool';
import { keyService, packageDefinition, poolAdminService } from '@keywell/kgs-proto';
import { BackgroundJob } from '@keywell/scheduling';
import { log } from '@keywell/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { HealthImplementation, type ServingStatus } from 'grpc-health-check';
import { AdminRpcs } from './admin-rpcs.js';
import { encodeKeys, KeyRpcs } from './key-rpcs.js';
import { serve } from './rpc.js';

const DRAIN_MS = 3_000;
const HEALTH_OF = ['', 'keywell.kgs.v1.KeyService', 'keywell.kgs.v1.PoolAdminService'];

@Injectable()
export class GrpcServer {
  private readonly server = new Server({ 'grpc.enable_channelz': 0 });
  private readonly health = new HealthImplementation();
  private readonly healthJob = new BackgroundJob('The health check', 500, () => this.checkHealth());
  private serving?: ServingStatus;

  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly database: KgsDatabase,
    access: ClientAccess,
    keys: KeyRpcs,
    admin: AdminRpcs,
  ) {
    const anyCaller = (metadata: Metadata): Caller | Promise<Caller> =>
      access.authenticate(readBearer(metadata.get('authorization')[0]?.toString()));
    const onlyAdmin = async (metadata: Metadata): Promise<Caller> =>
      access.requireAdmin(await anyCaller(metadata));

    setLogger({ error: (...parts: unknown[]) => log.debug(parts.join(' ')) });
    const LeaseKeys = { ...keyService.LeaseKeys!, responseSerialize: encodeKeys };
    serve(this.server, { ...keyService, LeaseKeys }, keys, anyCaller);
    serve(this.server, poolAdminService, admin.methods, onlyAdmin);
    this.health.addToServer(this.server);
    new ReflectionService(packageDefinition).addToServer(this.server);
  }

  async listen(): Promise<void> {
    const { HOST, KGS_PORT } = this.settings;
    const address = `${isIPv6(HOST) ? `[${HOST}]` : HOST}:${KGS_PORT}`;
    this.setHealth('SERVING');
    try {
      await promisify(this.server.bindAsync.bind(this.server))(address, this.credentials());
    } catch (cause) {
      throw new Error(`The KGS cannot listen on ${address} (HOST, KGS_PORT): ${(cause as Error).message}`, {
        cause,
      });
    }
    this.healthJob.start();
  }

  /** Takes no new calls and finishes those in progress. Streams, which may never end, are cut after a while. */
  async drain(): Promise<void> {
    await this.healthJob.stop();
    this.setHealth('NOT_SERVING');
    await new Promise<unknown>((resolve) => {
      this.server.tryShutdown(resolve);
      setTimeout(resolve, DRAIN_MS).unref();
    });
    this.server.forceShutdown();
  }

  private credentials(): ServerCredentials {
    const { KGS_TLS_CERT: cert_chain, KGS_TLS_KEY: private_key, KGS_TLS_CLIENT_CA: clientCa } = this.settings;
    if (!cert_chain || !private_key) return ServerCredentials.createInsecure();
    return ServerCredentials.createSsl(
      clientCa ?? null,
      [{ cert_chain, private_key }],
      clientCa !== undefined,
    );
  }

  private async checkHealth(): Promise<void> {
    try {
      // Fails on a standby too, where no lease could commit.
      await this.database.query('SELECT pg_current_wal_lsn()');
      this.setHealth('SERVING');
    } catch (error) {
      this.setHealth('NOT_SERVING');
      throw error;
    }
  }

  private setHealth(status: ServingStatus): void {
    if (status !== this.serving) for (const service of HEALTH_OF) this.health.setStatus(service, status);
    this.serving = status;
  }
}
