// Creating an embedded database takes seconds, so suites start from a copy of this one.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { output, ROOT, scratchDir } from './processes.js';

export default async function createTemplate() {
  const dataDir = scratchDir();
  process.once('exit', () => rmSync(dataDir, { recursive: true, force: true }));
  await output(process.execPath, [join(ROOT, 'test/support/embedded-sql.js'), dataDir, 'SELECT 1']);
  process.env.EMBEDDED_TEMPLATE = join(dataDir, 'database');
}
