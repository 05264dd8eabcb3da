import { accountSubject, bySlot, QUARTERS_A_DAY } from '../lines.js';
import { KINDS } from '../tally.js';
import { Entries } from './entries.js';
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

/** One subject's clicks in one period. */
interface Group {
  humans: number;
  entries: number[];
}

interface LinkGroup extends Group {
  account: Group;
  /** The link as an entry of its account. */
  entry: number;
}

interface Period {
  links: Map<string, LinkGroup>;
  accounts: Map<string, Group>;
}

/** Turns what ClickRecorder noted into lines, one for each link and one for each account. No address goes further. */
export class Packer {
  private periods = new Map<string, Period>();
  private entries = new Entries();
  private clicks = 0;

  constructor(private readonly visitors: Visitors) {}

  absorb(visits: string): void {
    const fields = visits.split('\n');
    for (let at = 0; at + FIELDS < fields.length; at += FIELDS)
      this.add(fields.slice(at, at + FIELDS) as Visit);
  }

  /** Everything since the last call. */
  pack(): { clicks: number; slots: string[] } | undefined {
    const { periods, entries, clicks } = this;
    [this.periods, this.entries, this.clicks] = [new Map<string, Period>(), new Entries(), 0];
    const lines: string[] = [];
    for (const [period, { links, accounts }] of periods) {
      const write = (subject: string, group: Group): number =>
        lines.push(`${subject}\t${period}\t${group.humans}\t${entries.tally(group.entries)}`);
      links.forEach((group, link) => write(link, group));
      accounts.forEach((group, account) => write(accountSubject(account), group));
    }
    return clicks > 0 ? { clicks, slots: bySlot(lines) } : undefined;
  }

  private add([link, account, period, isMachine, agent, peer, forwarded, referrer]: Visit): void {
    const { visitors, entries } = this;
    const software = visitors.software(agent);
    const bot = software.isBot || isMachine !== '' ? 1 : 0;
    const group = this.groupOf(link, account, period);
    const count = (kind: string, name: string | number): void => {
      const entry = entries.numberOf(kind, name) + bot;
      group.entries.push(entry);
      group.account.entries.push(entry);
    };
    count(KINDS.quarter, Number(period) % QUARTERS_A_DAY);
    if (peer !== '-') {
      count(KINDS.country, visitors.country(peer, forwarded));
      count(KINDS.referrer, visitors.referrerHost(referrer));
      count(KINDS.browser, software.browser);
      count(KINDS.system, software.system);
      count(KINDS.device, software.device);
    }
    group.account.entries.push(group.entry + bot);
    group.humans += 1 - bot;
    group.account.humans += 1 - bot;
    this.clicks++;
  }

  private groupOf(link: string, account: string, period: string): LinkGroup {
    if (!this.periods.has(period)) this.periods.set(period, { links: new Map(), accounts: new Map() });
    const { links, accounts } = this.periods.get(period)!;
    let group = links.get(link);
    if (!group) {
      if (!accounts.has(account)) accounts.set(account, { humans: 0, entries: [] });
      const entry = this.entries.numberOf(KINDS.link, link);
      links.set(link, (group = { humans: 0, entries: [], account: accounts.get(account)!, entry }));
    }
    return group;
  }
}
