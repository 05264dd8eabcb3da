export { toCsv } from './csv-text.js';
export { Exporter } from './exporter.js';
export { Importer } from './importer.js';
export * as transferSchemas from './transfer-schemas.js';
export { TransferModule } from './transfer.module.js';
