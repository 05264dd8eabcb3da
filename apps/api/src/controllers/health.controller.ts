import { Refusal } from '@keywell/errors';
import { CacheWarmer, ChangeFeed, KeySources } from '@keywell/links';
import { Controller, Get, Optional } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { Route } from '../http/route.js';

const liveness = z.object({ status: z.literal('ok') });
const readiness = z.object({
  status: z.enum(['ok', 'degraded']),
  database: z.boolean(),
  keys: z.boolean().optional().describe('Absent on an instance that only redirects'),
});

@ApiTags('Health')
@Controller()
export class HealthController {
  constructor(
    private readonly changes: ChangeFeed,
    private readonly warmer: CacheWarmer,
    @Optional() private readonly keys?: KeySources,
  ) {}

  @Get('healthz')
  @Route('public', 'Whether the process runs', { reply: liveness })
  live(): z.output<typeof liveness> {
    return { status: 'ok' };
  }

  // 200 even when degraded: pulling every instance in an outage would stop the redirects that still work.
  @Get('readyz')
  @Route('public', 'Whether the instance should get traffic, and what it can do', { reply: readiness })
  ready(): z.output<typeof readiness> {
    if (!this.warmer.isDone)
      throw new Refusal('unavailable', 'warming', 'The instance is loading its most clicked links');
    const parts = { database: this.changes.isCurrent, keys: this.keys && this.keys.buffered > 0 };
    return { status: parts.database && parts.keys !== false ? 'ok' : 'degraded', ...parts };
  }
}
