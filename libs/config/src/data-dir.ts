import { closeSync, fsyncSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';

/** Creates `DATA_DIR`, or a folder in it, for its owner alone. */
export function createDataDir(dataDir: string, ...folders: string[]): string {
  const path = join(dataDir, ...folders);
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new Error(`DATA_DIR: ${(cause as Error).message}`, { cause });
  }
  return path;
}

/** Makes a file, or a folder's list of names, survive a power cut. */
export function syncToDisk(path: string): void {
  const fd = openSync(path, 'r');
  fsyncSync(fd);
  closeSync(fd);
}
