import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { backUp, checkBackup, restore, type Manifest, type Part } from '@keywell/backup';
import { clicksSchema } from '@keywell/clicks';
import { readSettings, type Settings } from '@keywell/config';
import { EmbeddedDatabase } from '@keywell/embedded-database';
import { carryOver, kgsSchema } from '@keywell/kgs';
import { linksSchema } from '@keywell/links';
import { log } from '@keywell/telemetry';
import { withProgress } from './progress.js';

export async function backUpTo(path: string): Promise<void> {
  if (existsSync(path)) throw new Error(`${path} exists. A backup never replaces a file`);
  const settings = readSettings();
  // Opening the embedded database would create one.
  const hasEmbedded = existsSync(join(settings.DATA_DIR, 'database'));
  const present = placesOf(settings).filter(({ url }) => url ?? hasEmbedded);
  const manifest = await withParts(settings, present, (parts) => backUp(path, parts, withProgress));
  console.log(`Saved ${contents(manifest)} in ${path}.`);
}

export async function restoreFrom(path: string, mayReplace: boolean): Promise<void> {
  const settings = readSettings();
  const manifest = await checkBackup(path, withProgress);
  const saved = placesOf(settings).filter(({ name }) =>
    manifest.schemas.some((schema) => schema.name === name),
  );
  await withParts(settings, saved, (parts) => restore(path, parts, mayReplace, withProgress));
  console.log(
    `Restored ${contents(manifest)} as of ${manifest.made_at}.\n` +
      'Pools skip ahead when Keywell runs. Small ones pause instead, which "keywell pools status" shows.',
  );
}

type Place = Omit<Part, 'location'> & { url?: string };

// The KGS is last, so that its snapshot knows the key or claim of every link that is saved.
function placesOf(settings: Settings): Place[] {
  return [
    { ...clicksSchema, url: settings.ANALYTICS_DATABASE_URL },
    { ...linksSchema, url: settings.DATABASE_URL },
    { ...kgsSchema, url: settings.KGS_DATABASE_URL, carryOver },
  ];
}

async function withParts<Result>(
  settings: Settings,
  places: Place[],
  work: (parts: Part[]) => Promise<Result>,
): Promise<Result> {
  // The embedded database's upkeep would warn that it has to wait for the one connection.
  log.level = 'error';
  const embedded = places.every(({ url }) => url)
    ? undefined
    : await EmbeddedDatabase.open(settings.DATA_DIR);
  try {
    return await work(places.map(({ url, ...place }) => ({ ...place, location: url ?? embedded!.pool })));
  } finally {
    await embedded?.close();
  }
}

function contents({ schemas }: Manifest): string {
  const counts = schemas.map(({ name, tables }) => {
    return `${name} (${tables.reduce((sum, { rows }) => sum + rows, 0).toLocaleString('en')} rows)`;
  });
  return new Intl.ListFormat('en').format(counts);
}
