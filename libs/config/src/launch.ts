import type { Pool } from 'pg';
import type { Settings } from './settings.js';
import type { Tokens } from './tokens.js';

/** What an app is started with. */
export interface Launch {
  settings: Settings;
  tokens: Tokens;
  /** The embedded database, for a schema that has no URL. */
  embedded?: Pool;
  /** Steps run last to first, also when a start fails halfway. So it is always: stop intake, flush, close. */
  onStop: (step: () => unknown) => void;
}
