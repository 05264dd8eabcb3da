import {
  requests,
  type Checked,
  type InspectKeyResponse,
  type ListPoolsResponse,
  type Pool,
} from '@keywell/kgs-proto';
import { Body, Controller, Get, Param, Patch, Post, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Route } from '../http/route.js';
import { streamJsonLines } from '../http/streams.js';
import { KgsAdmin } from '../kgs-admin.js';
import * as replies from '../kgs-replies.js';

type Rest<Method extends 'UpdatePool' | 'RefillPool' | 'SkipAhead'> = Omit<Checked<Method>, 'pool'>;

@ApiTags('Key pools')
@Controller('api/admin/pools')
export class PoolsController {
  constructor(private readonly kgs: KgsAdmin) {}

  @Get()
  @Route('admin', 'List pools, with their status', { reply: replies.poolList })
  list(): Promise<ListPoolsResponse> {
    return this.kgs.call('ListPools', {});
  }

  @Post()
  @Route('admin', 'Create a pool', { status: 201, reply: replies.pool })
  async create(@Body({ schema: requests.CreatePool.strict() }) pool: Checked<'CreatePool'>): Promise<Pool> {
    return (await this.kgs.call('CreatePool', pool)).pool!;
  }

  @Get(':pool')
  @Route('admin', "Get a pool's status", { reply: replies.pool })
  async get(@Param('pool') pool: string): Promise<Pool> {
    return (await this.kgs.call('GetPool', { pool })).pool!;
  }

  @Patch(':pool')
  @Route('admin', "Change a pool's marks or restore_skip", { reply: replies.pool })
  async update(
    @Param('pool') pool: string,
    @Body({ schema: requests.UpdatePool.omit({ pool: true }).strict() }) patch: Rest<'UpdatePool'>,
  ): Promise<Pool> {
    return (await this.kgs.call('UpdatePool', { pool, ...patch })).pool!;
  }

  @Post(':pool/refill')
  @Route('admin', 'Pre-generate keys. Each line of the reply is progress, and hanging up cancels', {
    lines: replies.refillProgress,
  })
  refill(
    @Param('pool') pool: string,
    @Body({ schema: requests.RefillPool.omit({ pool: true }).strict() }) { count }: Rest<'RefillPool'>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return streamJsonLines(reply, this.kgs.refill({ pool, count }));
  }

  @Post(':pool/skip')
  @Route('admin', "Give up a pool's next keys, and resume it if it is paused", { reply: replies.pool })
  async skip(
    @Param('pool') pool: string,
    @Body({ schema: requests.SkipAhead.omit({ pool: true }).strict() }) { count }: Rest<'SkipAhead'>,
  ): Promise<Pool> {
    return (await this.kgs.call('SkipAhead', { pool, count })).pool!;
  }

  @Get(':pool/keys/:key')
  @Route('admin', 'Tell what has become of a key', { reply: replies.keyReport })
  inspect(@Param('pool') pool: string, @Param('key') key: string): Promise<InspectKeyResponse> {
    return this.kgs.call('InspectKey', { pool, key });
  }
}
