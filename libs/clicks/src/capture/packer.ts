import { accountSubject, Lines, QUARTERS_A_DAY } from '../lines.js';
import { entry, KINDS, SEPARATOR } from '../tally.js';
import type { Visitors } from './visitors.js';

type Visit = [
  link: string,
  account: string,
  period: string,
  isMachine: string,
  agent: string,
  peer: string,
  forwarded: string,
  referrer: string,
];
const FIELDS = 8;

/** Turns what ClickRecorder noted into lines, one for each link and one for each account. No address goes further. */
export class Packer {
  private lines = new Lines();
  private clicks = 0;

  constructor(private readonly visitors: Visitors) {}

  absorb(visits: string): void {
    const fields = visits.split('\n');
    for (let at = 0; at + FIELDS < fields.length; at += FIELDS)
      this.add(fields.slice(at, at + FIELDS) as Visit);
  }

  /** Everything since the last call. */
  pack(): { clicks: number; slots: string[] } | undefined {
    const { lines, clicks } = this;
    this.lines = new Lines();
    this.clicks = 0;
    return clicks > 0 ? { clicks, slots: lines.bySlot() } : undefined;
  }

  private add([link, account, period, isMachine, agent, peer, forwarded, referrer]: Visit): void {
    const software = this.visitors.software(agent);
    const isBot = software.isBot || isMachine !== '';
    const entries = [entry(KINDS.quarter, Number(period) % QUARTERS_A_DAY, isBot)];
    if (peer !== '-') {
      entries.push(
        entry(KINDS.country, this.visitors.country(peer, forwarded), isBot),
        entry(KINDS.referrer, this.visitors.referrerHost(referrer), isBot),
        entry(KINDS.browser, software.browser, isBot),
        entry(KINDS.system, software.system, isBot),
        entry(KINDS.device, software.device, isBot),
      );
    }
    const tally = entries.join(SEPARATOR);
    const humans = isBot ? 0 : 1;
    this.lines.add(`${link}\t${period}`, humans, tally);
    this.lines.add(
      `${accountSubject(account)}\t${period}`,
      humans,
      tally + SEPARATOR + entry(KINDS.link, link, isBot),
    );
    this.clicks++;
  }
}
