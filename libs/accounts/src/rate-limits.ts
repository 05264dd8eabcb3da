import { Settings } from '@keywell/config';
import { Refusal } from '@keywell/errors';
import { Inject, Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import type { RateLimiterRes } from 'rate-limiter-flexible';
import { ANONYMOUS, type Caller } from './caller.js';
import { RateCounters } from './rate-counters.js';

const COUNTS = {
  account: 'requests a minute for this account (100 links of a batch are one)',
  anonymous: 'anonymous requests a minute from this address',
  creates: 'creates a minute from this address',
  'failed-sign-ins': 'failed sign-ins a minute from this address',
};

/** Where a caller stands against one limit. */
export interface Allowance {
  name: keyof typeof COUNTS;
  limit: number;
  remaining: number;
  resetSeconds: number;
}

export class RateLimited extends Refusal {
  constructor(readonly allowance: Allowance) {
    const { name, limit, resetSeconds } = allowance;
    super('exhausted', 'rate_limited', `Past the "${name}" limit of ${limit} ${COUNTS[name]}`, {
      retryAfterSeconds: resetSeconds,
    });
  }
}

/** Holds callers to their limits. */
@Injectable()
export class RateLimits {
  constructor(
    @Inject(Settings) private readonly settings: Settings,
    private readonly counters: RateCounters,
  ) {}

  /** Counts `cost` requests against each limit that applies, and returns the tightest. */
  async admit(caller: Caller, ip: string, creating: boolean, cost = 1): Promise<Allowance | undefined> {
    const { ANONYMOUS_PER_MINUTE, CREATES_PER_IP_PER_MINUTE } = this.settings;
    if (caller.isAdmin) return undefined;
    const allowances: Allowance[] = [];
    if (creating && CREATES_PER_IP_PER_MINUTE > 0) {
      allowances.push(await this.spend('creates', network(ip), CREATES_PER_IP_PER_MINUTE, cost));
    }
    if (caller === ANONYMOUS)
      allowances.push(await this.spend('anonymous', network(ip), ANONYMOUS_PER_MINUTE, cost));
    if (caller.requestsPerMinute)
      allowances.push(await this.spend('account', caller.accountId, caller.requestsPerMinute, cost));
    return allowances.sort((a, b) => a.remaining - b.remaining)[0];
  }

  async checkSignIn(ip: string): Promise<void> {
    const limit = this.settings.FAILED_SIGN_INS_PER_MINUTE;
    const count = await this.counters.get(`failed-sign-ins:${network(ip)}`);
    if (limit > 0 && count && count.msBeforeNext > 0 && count.consumedPoints >= limit) {
      throw new RateLimited(allowance('failed-sign-ins', limit, count));
    }
  }

  /** Throws past the limit, so that a burst which got by the check together is refused too. */
  async countFailedSignIn(ip: string): Promise<void> {
    const limit = this.settings.FAILED_SIGN_INS_PER_MINUTE;
    if (limit > 0) await this.spend('failed-sign-ins', network(ip), limit, 1);
  }

  private async spend(
    name: Allowance['name'],
    who: string | number,
    limit: number,
    cost: number,
  ): Promise<Allowance> {
    // Only a batch costs more than 1, and it has paid 1 already. No wait would help this one.
    if (cost > 1 && cost >= limit) {
      throw new Refusal(
        'invalid',
        'batch_too_large',
        `links: a batch counts as one request for each 100, so the limit of ${limit} ${COUNTS[name]} allows ${limit * 100}`,
      );
    }
    const count = await this.counters.add(`${name}:${who}`, cost);
    if (count.consumedPoints <= limit) return allowance(name, limit, count);
    // A refused batch doesn't use up what is left for smaller requests.
    throw new RateLimited(allowance(name, limit, await this.counters.add(`${name}:${who}`, -cost)));
  }
}

function allowance(
  name: Allowance['name'],
  limit: number,
  { consumedPoints, msBeforeNext }: RateLimiterRes,
): Allowance {
  return {
    name,
    limit,
    remaining: Math.max(limit - consumedPoints, 0),
    resetSeconds: Math.max(Math.ceil(msBeforeNext / 1_000), 1),
  };
}

/** An IPv6 subscriber has a whole /64 to pick addresses from. */
function network(ip: string): string {
  if (!ipaddr.isValid(ip)) return 'unknown';
  const address = ipaddr.process(ip);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
