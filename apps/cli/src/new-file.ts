import { open, rm } from 'node:fs/promises';

/** Writes a file that must not exist yet: one that does may hold what can't be had again. It is removed if it stays empty. */
export async function withNewFile<Result>(
  path: string,
  work: (write: (text: string) => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, 'wx', 0o600);
  try {
    return await work((text) => file.appendFile(text));
  } finally {
    await file.sync();
    const { size } = await file.stat();
    await file.close();
    if (size === 0) await rm(path);
  }
}
