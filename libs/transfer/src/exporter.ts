import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Caller } from '@keywell/accounts';
import { Refusal } from '@keywell/errors';
import { Domains, LinkLister, type linkSchemas } from '@keywell/links';
import { Injectable } from '@nestjs/common';
import { toCsv } from './csv-text.js';
import type { ExportQuery } from './transfer-schemas.js';

const COLUMNS = [
  ...([
    'short_url',
    'short_code',
    'domain',
    'long_url',
    'title',
    'tags',
    'meta',
    'clicks',
    'created_at',
  ] as const),
  ...([
    'starts_at',
    'expires_at',
    'expired_url',
    'redirect_status',
    'forward_query',
    'state',
    'takedown',
    'archived',
  ] as const),
];

@Injectable()
export class Exporter {
  constructor(
    private readonly lister: LinkLister,
    private readonly domains: Domains,
  ) {}

  /** The file, a page of links at a time. */
  async *export(caller: Caller, { format, ...filter }: ExportQuery): AsyncGenerator<string> {
    // Held back with the first page, so that a refusal still finds nothing sent.
    let header = format === 'csv' ? toCsv([COLUMNS]) : '';
    for await (const links of this.lister.all(caller, filter)) {
      if (links.some(({ clicks }) => clicks === null)) {
        throw new Refusal(
          'unavailable',
          'database_unavailable',
          "The links' clicks can't be read, and an export would lose them",
        );
      }
      // The default domain is left empty, so that its links follow BASE_URL wherever they are imported.
      for (const link of links) if (link.domain === this.domains.default.host) link.domain = '';
      yield header + (format === 'csv' ? toCsv(links.map(cellsOf)) : links.map(lineOf).join(''));
      header = '';
      // Redirects get a turn between pages.
      await nextTurn();
    }
    yield header;
  }
}

function lineOf({ account_id, version, disabled, ...link }: linkSchemas.Link): string {
  return `${JSON.stringify(link)}\n`;
}

function cellsOf(link: linkSchemas.Link): unknown[] {
  const { tags, meta } = link;
  return COLUMNS.map((column) => {
    if (column === 'meta') return Object.keys(meta).length > 0 ? JSON.stringify(meta) : null;
    if (column !== 'tags') return link[column];
    return tags.some((tag) => /^\[|[|,;]/.test(tag)) ? JSON.stringify(tags) : tags.join('|') || null;
  });
}
