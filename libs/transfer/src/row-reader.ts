import { hash } from 'node:crypto';
import { Refusal } from '@keywell/errors';
import type { Domains, ImportedLink } from '@keywell/links';
import type { Columns, Field } from './columns.js';
import { withoutGuard } from './csv-text.js';
import type { DateReader } from './dates.js';
import type { Row } from './reading/table.js';

/** A provider's own domain can't move with its links. */
const PROVIDER_DOMAINS =
  /^(bit\.ly|bitly\.com|j\.mp|dub\.(sh|link)|rebrand\.ly|rb\.gy|kutt\.(it|to)|(.+\.)?short\.gy|tinyurl\.com)$/;
/** What a spreadsheet makes of codes such as 007, 12e3, mar1, true and -x. It leaves a URL alone. */
const MANGLED_CODE = /^([\d.,/-]+(e[+-]?\d+)?|\d+-\p{L}{3}|\p{L}{3}-\d+|true|false|#NAME\?)$/iu;
const TAKEDOWNS = ['admin', 'blocklist', 'reputation'] as const;
const YES = /^(true|yes|y|1|x|on)$/i;
const NO = /^(false|no|n|0|off)$/i;

export interface RowContext {
  columns: Columns;
  isJson: boolean;
  dates: DateReader;
  domains: Domains;
  /** For rows that name no domain, or one that is not registered. */
  chosenDomain?: number;
  accountId: number;
}

/** Turns a row's text into a link, or into two where the row has two codes. */
export class RowReader {
  private readonly domainIds = new Map<string, number | undefined>();
  private readonly places: Map<string, number>;

  constructor(private readonly context: RowContext) {
    this.places = new Map(Object.entries(context.columns.places));
  }

  read({ cells, fault }: Row): ImportedLink[] {
    if (fault) throw new Refusal('invalid', 'row_invalid', fault);
    const { columns, isJson, dates } = this.context;
    const cell = (field: Field): string => {
      const place = this.places.get(field);
      const text = place === undefined ? '' : (cells[place] ?? '');
      if (text === '') return text;
      if (isJson) return columns.isOwn ? text : text.trim();
      // The parser leaves the quotes on a cell that has a space after them.
      return columns.isOwn ? withoutGuard(text) : text.replace(/^"([^"]*)"\s+$/, '$1').trim();
    };
    const flag = (field: Field): boolean | undefined => readFlag(field, cell(field).trim());

    const state = cell('state').trim().toLowerCase();
    const expiresAt = dates.read('expires_at', cell('expires_at'));
    // Keywell has no passwords, and must not open what was behind one.
    const isOff =
      flag('disabled') ||
      /^(disabled|inactive|paused|suspended|banned|blocked)$/.test(state) ||
      (state === 'expired' && !expiresAt) ||
      !(cell('password') === '' || NO.test(cell('password')));
    const link: ImportedLink['link'] = {
      fields: {
        long_url: cell('url'),
        title: cell('title').replaceAll(/\s*\p{Cc}[\s\p{Cc}]*/gu, ' '),
        tags: readTags(cell('tags')),
        meta: cell('meta') ? readJson('meta', cell('meta')) : undefined,
        starts_at: dates.read('starts_at', cell('starts_at'))?.toISOString(),
        expired_url: cell('expired_url'),
        redirect_status: readCount('redirect_status', cell('redirect_status')),
        forward_query: flag('forward_query') ?? columns.forwardsQuery,
      },
      createdAt: dates.read('created_at', cell('created_at')),
      expiresAt,
      state: state === 'deleted' ? 'deleted' : isOff ? 'disabled' : undefined,
      takedown: readTakedown(cell('takedown').trim()),
      archived: flag('archived'),
    };
    const clicks = readCount('clicks', cell('clicks'));

    const names = this.namesOf(cell);
    // The row's clicks go to its first code alone, so that they count once.
    if (names.length > 0)
      return names.map(({ code, domainId }, i) => ({
        link,
        domainId,
        identity: { code },
        clicks: i === 0 ? clicks : undefined,
      }));
    const domainId = this.domainOf(cell('domain'));
    return [
      {
        link,
        domainId,
        clicks,
        identity: { importKey: this.importKey(domainId, cell, [link.createdAt, link.expiresAt], cells) },
      },
    ];
  }

  private namesOf(cell: (field: Field) => string): { code: string; domainId: number }[] {
    const { places, isOwn } = this.context.columns;
    const [short, ...others] = [cell('short_url'), ...cell('second_short_url').split(/[\s,|]+/)].map(
      splitShortUrl,
    );
    let code = isOwn ? cell('code') : readCode(cell('code'));
    if (short?.code && (!code || (MANGLED_CODE.test(code) && !short.code.includes('/')))) code = short.code;
    let host = cell('domain');
    // A provider leaves its default domain unnamed, and here that host may be a second one.
    if (
      short &&
      (places.domain === undefined || (isUnnamed(host) && this.registered(short.host) !== undefined))
    )
      host = short.host;
    const names = [{ code, host }, ...others].flatMap((name) =>
      name?.code ? { code: name.code, domainId: this.domainOf(name.host) } : [],
    );
    return names.filter(
      (name, i) =>
        names.findIndex(({ code, domainId }) => code === name.code && domainId === name.domainId) === i,
    );
  }

  private domainOf(name: string): number {
    const { domains, chosenDomain } = this.context;
    const id = this.registered(name) ?? chosenDomain;
    if (id !== undefined) return id;
    if (isUnnamed(name) || PROVIDER_DOMAINS.test(name.toLowerCase())) return domains.default.id;
    const host = name.slice(0, 100);
    const advice = `Add it to them, or set \`domain\` to ${domains.default.host} to move its links there`;
    throw new Refusal(
      'invalid',
      'domain_unknown',
      `domain: ${host} is not one of the short domains. ${advice}`,
    );
  }

  private registered(name: string): number | undefined {
    if (this.domainIds.size > 2_000) this.domainIds.clear();
    if (!this.domainIds.has(name)) this.domainIds.set(name, this.context.domains.find(name)?.id);
    return this.domainIds.get(name);
  }

  /** Made of what the row says, and not of how or where. Columns that are otherwise ignored tell two rows apart. */
  private importKey(
    domainId: number,
    cell: (field: Field) => string,
    times: (Date | undefined)[],
    cells: string[],
  ): string {
    const used = Object.values(this.context.columns.places);
    const rest = cells
      .filter((text, place) => !used.includes(place) && text.trim())
      .map((text) => text.trim());
    const said = [cell('url'), cell('title'), cell('tags'), cell('meta'), times, rest.sort()];
    return hash('sha256', JSON.stringify([this.context.accountId, domainId, said]), 'base64').slice(0, 22);
  }
}

const isUnnamed = (domain: string): boolean => domain === '' || domain === 'DEFAULT';

function splitShortUrl(text: string): { host: string; code: string } | undefined {
  if (text === '') return undefined;
  const [, host = '', path = text] =
    /^(?:https?:\/\/([^/]+)|([^/]+\.[^/]+)(?=\/))([^?#]*)/i
      .exec(text)
      ?.filter((part) => part !== undefined) ?? [];
  return { host, code: readCode(path) };
}

function readCode(text: string): string {
  const code = text.replace(/^\//, '').replace(/\/$/, '');
  try {
    return code.includes('%') ? decodeURIComponent(code) : code;
  } catch {
    return code;
  }
}

function readFlag(field: Field, text: string): boolean | undefined {
  if (text === '') return undefined;
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw new Refusal('invalid', 'row_invalid', `${field}: "${text.slice(0, 100)}" is neither true nor false`);
}

function readTakedown(text: string): ImportedLink['link']['takedown'] {
  const cause = TAKEDOWNS.find((name) => name === text.toLowerCase());
  if (cause || text === '') return cause;
  throw new Refusal(
    'invalid',
    'row_invalid',
    `takedown: "${text.slice(0, 100)}" is not one of ${TAKEDOWNS.join(', ')}`,
  );
}

/** A count is whole, so a mark before three digits can only separate thousands. */
function readCount(field: Field, text: string): number | undefined {
  if (/^(-|n\/?a|null)?$/i.test(text)) return undefined;
  const scientific = /^\d([.,]\d+)?e\+?\d+$/i.test(text) && Number(text.replace(',', '.'));
  if (scientific !== false && Number.isSafeInteger(scientific)) return scientific;
  const whole = text.replace(/^\+/, '').replace(/[.,]0{1,2}$/, '');
  if (/^\d{1,15}$|^[1-9]\d{0,2}([,.'’\s]\d{2,3}){0,3}[,.'’\s]\d{3}$/.test(whole))
    return Number(whole.replaceAll(/\D/g, ''));
  throw new Refusal('invalid', 'row_invalid', `${field}: "${text.slice(0, 100)}" is not a whole number`);
}

function readTags(text: string): unknown {
  if (text === '') return undefined;
  if (/^\[\s*["\]]/.test(text)) return readJson('tags', text);
  return text.split(text.includes('|') ? '|' : /[,;]/).filter((tag) => tag.trim());
}

function readJson(field: Field, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal('invalid', 'row_invalid', `${field}: is not valid JSON`);
  }
}
