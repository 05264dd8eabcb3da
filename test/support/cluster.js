import { Keywell } from './keywell.js';

export const TOKENS = { ADMIN_TOKEN: 'admin-token-for-tests', KGS_TOKEN: 'kgs-token-for-tests' };

/** One part of Keywell as a process that shares only the database and the tokens with the others. */
export function startPart(command, postgres, settings = {}) {
  return Keywell.start(command, { DATABASE_URL: postgres.url(), ...TOKENS, ...settings });
}
