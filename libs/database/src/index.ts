export { ClicksDatabase, Database, KgsDatabase, LinksDatabase } from './database.js';
export { distribute, placementsOf, type Placement } from './distribution.js';
export { ForwardMigration } from './forward-migration.js';
export { lineageOf } from './lineage.js';
export { lookUp } from './look-up.js';
export type { Schema } from './schema.js';
export { columnsOf, isBadData, isUniqueViolation, type Session } from './session.js';
