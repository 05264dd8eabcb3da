import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createDataDir, Settings, syncToDisk } from '@keywell/config';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { tryLock, unlock, waitForLock } from 'fs-native-extensions';

const DIGITS = 16;
const fdatasync = promisify(fs.fdatasync);

/**
 * The highest `leased_to` that this replica has seen of each pool, kept outside the database so that it
 * survives a restore. Replicas may share the files. A mark is overwritten in place, within one sector.
 */
@Injectable()
export class HighWaterMarks implements OnApplicationShutdown {
  private readonly folder: string;
  private readonly files = new Map<string, number>();
  private readonly synced = new Map<string, number>();

  constructor(@Inject(Settings) settings: Settings) {
    this.folder = createDataDir(settings.DATA_DIR, 'marks');
  }

  /** The pools that this replica has served. */
  get poolIds(): string[] {
    return fs.readdirSync(this.folder);
  }

  read(poolId: string): Promise<number> {
    return this.locked(poolId, (_fd, mark) => mark);
  }

  /** On disk when it resolves. */
  async raise(poolId: string, leasedTo: number): Promise<void> {
    if (leasedTo <= (this.synced.get(poolId) ?? 0)) return;
    await this.locked(poolId, (fd, mark) => {
      if (leasedTo > mark) fs.writeSync(fd, `${String(leasedTo).padStart(DIGITS, '0')}\n`, 0);
    });
    await fdatasync(this.open(poolId));
    this.synced.set(poolId, leasedTo);
  }

  onApplicationShutdown(): void {
    for (const fd of this.files.values()) fs.closeSync(fd);
  }

  private async locked<Result>(poolId: string, work: (fd: number, mark: number) => Result): Promise<Result> {
    const fd = this.open(poolId);
    while (!tryLock(fd)) await waitForLock(fd);
    try {
      const text = Buffer.alloc(DIGITS);
      const mark = Number(text.toString('latin1', 0, fs.readSync(fd, text, 0, DIGITS, 0)));
      if (!Number.isSafeInteger(mark)) throw new Error(`${join(this.folder, poolId)} does not hold a number`);
      return work(fd, mark);
    } finally {
      unlock(fd);
    }
  }

  private open(poolId: string): number {
    let fd = this.files.get(poolId);
    if (fd === undefined) {
      fd = fs.openSync(join(this.folder, poolId), fs.constants.O_RDWR | fs.constants.O_CREAT, 0o600);
      syncToDisk(this.folder);
      this.files.set(poolId, fd);
    }
    return fd;
  }
}
