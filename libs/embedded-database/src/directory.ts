import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { createDataDir, syncToDisk } from '@keywell/config';
import { tryLock } from 'fs-native-extensions';

// A PGlite upgrade that changes the PostgreSQL major needs a new format, and a migration to it.
const FORMAT = 'keywell-embedded 1';
const POSTGRES_MAJOR = '19';

/** The embedded database's folder, held by one process at a time. */
export class Directory {
  readonly path: string;
  readonly isNew: boolean;
  private readonly lock: number;
  /** Exists while the first start is under way, so that the next can tell its leftovers from data. */
  private readonly unfinishedMarker: string;

  constructor(dataDir: string) {
    this.path = join(createDataDir(dataDir), 'database');
    this.unfinishedMarker = `${this.path}.unfinished`;
    this.lock = fs.openSync(`${this.path}.lock`, 'a', 0o600);
    if (!tryLock(this.lock)) {
      throw new Error(
        `The embedded database in ${dataDir} is in use by another Keywell process. ` +
          'Stop that one, choose another DATA_DIR, or share a PostgreSQL server through DATABASE_URL.',
      );
    }

    const isEmpty = !fs.existsSync(this.path) || fs.readdirSync(this.path).length === 0;
    this.isNew = isEmpty || (fs.existsSync(this.unfinishedMarker) && !this.read('KEYWELL_FORMAT'));
    if (this.isNew) this.clear();
    else this.checkFormat();
  }

  /** Makes a new database durable, as PGlite writes its first files without syncing them. */
  finishCreating(): void {
    for (const name of fs.readdirSync(this.path, { recursive: true, encoding: 'utf8' }))
      syncToDisk(join(this.path, name));
    fs.writeFileSync(join(this.path, 'KEYWELL_FORMAT'), `${FORMAT}\n`, { flush: true });
    syncToDisk(this.path);
    fs.rmSync(this.unfinishedMarker);
    syncToDisk(dirname(this.path));
  }

  /** Stays the same when DATA_DIR is moved, but not in a copy of it, such as a backup that was put back. */
  get identity(): string {
    const { ino, birthtimeNs } = fs.fstatSync(this.lock, { bigint: true });
    return `${ino}-${birthtimeNs}`;
  }

  release(): void {
    fs.closeSync(this.lock);
  }

  private clear(): void {
    fs.writeFileSync(this.unfinishedMarker, '', { flush: true });
    fs.mkdirSync(this.path, { recursive: true, mode: 0o700 });
    for (const name of fs.readdirSync(this.path)) fs.rmSync(join(this.path, name), { recursive: true });
  }

  private checkFormat(): void {
    const [format, major] = [this.read('KEYWELL_FORMAT'), this.read('PG_VERSION')];
    if (format === FORMAT && major === POSTGRES_MAJOR) return;
    throw new Error(
      `${this.path} has an unknown format (${format ?? 'none stated'}, PostgreSQL ${major ?? 'unknown'}) and was ` +
        `left untouched. This version of Keywell opens ${FORMAT}, PostgreSQL ${POSTGRES_MAJOR}.`,
    );
  }

  private read(name: string): string | undefined {
    const path = join(this.path, name);
    return fs.existsSync(path) ? fs.readFileSync(path, 'utf8').trim() : undefined;
  }
}
