import { findToken, tokenPath, type Settings } from '@keywell/config';
import { Refusal } from '@keywell/errors';

/** The admin's token. `alternative` names the setting that would also have done. */
export function requireToken(settings: Settings, alternative?: string): string {
  const token = findToken(settings, 'ADMIN_TOKEN');
  if (token) return token;
  const names = alternative ? `${alternative} or ADMIN_TOKEN` : 'ADMIN_TOKEN';
  const message = `There is no token at ${tokenPath(settings, 'ADMIN_TOKEN')}. Set ${names}, or set DATA_DIR to the server's`;
  throw new Refusal('unauthenticated', 'token_missing', message);
}
