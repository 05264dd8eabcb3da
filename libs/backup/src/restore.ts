import { readBackup, rowsIn, type Progress, type SavedSchema } from './backup-file.js';
import { SchemaRestore } from './schema-restore.js';
import { inTransactions, type Part } from './transactions.js';

/** Each database changes in one transaction, so a restore that fails or is killed leaves it as it was. */
export async function restore(
  path: string,
  parts: Part[],
  mayReplace: boolean,
  progress: Progress,
): Promise<void> {
  const { manifest, pages } = await readBackup(path);
  const targets = manifest.schemas.map((saved) => partFor(saved, parts));

  await inTransactions(targets, 'ISOLATION LEVEL READ COMMITTED', async (transactionOf) => {
    const schemas = targets.map(
      (part, i) => new SchemaRestore(transactionOf(part), part, manifest.schemas[i]!),
    );
    for (const schema of schemas) await schema.dropTables(mayReplace);
    for (const schema of schemas) await schema.createTables();

    await progress(rowsIn(manifest), 'rows restored', async (report) => {
      let done = 0;
      for await (const page of pages) {
        await schemas.find((schema) => schema.table(page.table))!.insert(page);
        report((done += page.rows.length));
      }
    });

    const builds = schemas.flatMap((schema) => schema.indexes.map((index) => () => schema.build(index)));
    await progress(builds.length, 'indexes built', async (report) => {
      for (const [done, build] of builds.entries()) {
        await build();
        report(done + 1);
      }
      for (const schema of schemas) await schema.finish();
    });
  });
}

function partFor({ name, migrations }: SavedSchema, parts: Part[]): Part {
  const part = parts.find((part) => part.name === name);
  const unknown = migrations.find((migration) => !part?.migrations?.some(({ name }) => name === migration));
  if (part && !unknown) return part;
  throw new Error(
    `The backup is from a later version of Keywell, with the migration ${unknown}. Upgrade first`,
  );
}
