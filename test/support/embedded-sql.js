// Runs one statement on a stopped server's embedded database, and prints the rows.
import { EmbeddedDatabase } from '../../dist/libs/embedded-database/src/index.js';

const [dataDir, text] = process.argv.slice(2);
const database = await EmbeddedDatabase.open(dataDir);
console.log(JSON.stringify((await database.pool.query(text)).rows ?? []));
await database.close();
