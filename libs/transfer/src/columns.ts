import { Refusal } from '@keywell/errors';

/** Each field, and the names that providers give its column, best first. Only letters and digits are compared. */
const SYNONYMS = {
  url: [
    'longurl',
    'destinationurl',
    'originalurl',
    'targeturl',
    'destination',
    'target',
    'longlink',
    'fullurl',
    'url',
    'urls',
    'link',
  ],
  code: [
    'shortcode',
    'keyword',
    'slashtag',
    'customalias',
    'backhalf',
    'slug',
    'alias',
    'code',
    'address',
    'path',
    'source',
    'key',
  ],
  short_url: ['shorturl', 'shortlink', 'bitlink', 'link'],
  second_short_url: ['customlink', 'customlinks', 'custombitlink', 'custombitlinks'],
  domain: ['domain', 'shortdomain'],
  title: ['title', 'description'],
  tags: ['tags', 'tag'],
  clicks: ['clicks', 'visits', 'hits', 'engagements', 'visitcount', 'totalclicks'],
  created_at: ['createdat', 'datecreated', 'creationdate', 'created', 'timestamp'],
  starts_at: ['startsat', 'validsince'],
  expires_at: ['expiresat', 'expirein', 'validuntil', 'expirationdate', 'expirydate', 'expires', 'expiry'],
  expired_url: ['expiredurl'],
  redirect_status: ['redirectstatus'],
  forward_query: ['forwardquery'],
  meta: ['meta'],
  state: ['state', 'status'],
  disabled: ['disabled', 'banned'],
  password: ['password'],
  takedown: ['takedown'],
  archived: ['archived'],
};

/** Spreadsheets have columns of these names that are no codes. They count only beside the column named here. */
const ONLY_BESIDE: Record<string, string> = {
  address: 'target',
  source: 'target',
  path: 'originalurl',
  key: 'shortlink',
};

export type Field = keyof typeof SYNONYMS;

/** The columns that the user has named. An empty name leaves a field out. */
export type Mapping = Partial<Record<Field, string>>;

export interface Columns {
  places: Partial<Record<Field, number>>;
  ignored: string[];
  /** Whether this is our own export, whose cells are taken to the letter. */
  isOwn: boolean;
  /** Shlink and Dub add a visit's query to the destination unless told not to. */
  forwardsQuery: boolean;
}

const simplify = (name: string): string =>
  name
    .normalize('NFC')
    .toLowerCase()
    .replaceAll(/[^\p{L}\d]/gu, '');

export function parseMapping(given: string | string[] = []): Mapping {
  const pairs = [given]
    .flat()
    .flatMap((text) => text.split(/,(?=\s*\w+=)/))
    .map((pair) => {
      const [, name = '', column] = /^\s*(\w+)\s*=(.*)$/.exec(pair) ?? [];
      const field = ({ long_url: 'url', short_code: 'code' } as Record<string, string>)[name] ?? name;
      if (Object.hasOwn(SYNONYMS, field)) return [field, column!.trim()];
      throw new Refusal(
        'invalid',
        'map_invalid',
        `"${pair}" in \`map\` must be FIELD=COLUMN, where FIELD is one of ${Object.keys(SYNONYMS).join(', ')}`,
      );
    });
  return Object.fromEntries(pairs) as Mapping;
}

export function namesUrl(header: string[], { url }: Mapping): boolean {
  const wanted = url ? [simplify(url)] : SYNONYMS.url;
  return header.some((name) => wanted.includes(simplify(name)));
}

export function findColumns(header: string[], mapping: Mapping): Columns {
  const names = header.map(simplify);
  const places: Columns['places'] = {};
  const isFree = (place: number): boolean => place >= 0 && !Object.values(places).includes(place);
  const list = header
    .map((name) => JSON.stringify(name))
    .join(', ')
    .slice(0, 500);

  for (const [field, column] of Object.entries(mapping) as [Field, string][]) {
    if (column === '') continue;
    places[field] = header.includes(column) ? header.indexOf(column) : names.indexOf(simplify(column));
    if (places[field] < 0)
      throw new Refusal(
        'invalid',
        'map_invalid',
        `There is no column "${column}" for \`map\`. The file has ${list}`,
      );
  }
  for (const [field, synonyms] of Object.entries(SYNONYMS) as [Field, string[]][]) {
    const usable = synonyms.filter((name) => !ONLY_BESIDE[name] || names.includes(ONLY_BESIDE[name]));
    // The last of a name, since an earlier import may have added its short_url after a "Short URL".
    const place = field in mapping ? undefined : usable.map((name) => names.lastIndexOf(name)).find(isFree);
    if (place !== undefined) places[field] = place;
  }
  if (places.url === undefined) {
    throw new Refusal(
      'invalid',
      'url_column_needed',
      `No column is known to hold the destination. Set \`map\` to url=COLUMN, with one of ${list}`,
    );
  }

  const has = (...wanted: string[]): boolean => wanted.every((name) => names.includes(name));
  return {
    places,
    ignored: header.filter((name, place) => name !== '' && isFree(place)),
    isOwn: has('shortcode', 'redirectstatus', 'takedown'),
    forwardsQuery: has('shortcode', 'longurl', 'visits') || has('shortlink', 'destinationurl'),
  };
}
