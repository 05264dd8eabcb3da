export { EmbeddedDatabase } from './embedded-database.js';
