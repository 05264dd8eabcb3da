export { startKgs } from './start-kgs.js';
