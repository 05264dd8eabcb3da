import { hash, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@keywell/errors';
import { createDataDir } from './data-dir.js';
import type { Settings } from './settings.js';

const FILES = { ADMIN_TOKEN: 'admin-token', KGS_TOKEN: 'kgs-token' };
type TokenName = keyof typeof FILES;

/** The two tokens that a server starts with. */
export class Tokens {
  constructor(
    readonly admin: string,
    readonly kgs: string,
  ) {}
}

export function newToken(): string {
  return randomBytes(32).toString('hex');
}

/** Tokens are stored and compared only as hashes. They are random, so a fast unsalted hash is enough. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}

export function readBearer(authorization: string | undefined): string {
  const token = /^bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
  if (token) return token;
  throw new Refusal('unauthenticated', 'token_missing', 'Send a token as "Authorization: Bearer <token>"');
}

export function tokenPath(settings: Settings, name: TokenName): string {
  return join(settings.DATA_DIR, FILES[name]);
}

/** The token from its setting, or else from the file that a server left in `DATA_DIR`. */
export function findToken(settings: Settings, name: TokenName): string | undefined {
  const path = tokenPath(settings, name);
  return settings[name] ?? (existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined);
}

export function ensureTokens(settings: Settings): Tokens {
  const ensure = (name: TokenName): string => findToken(settings, name) ?? createToken(settings, name);
  return new Tokens(ensure('ADMIN_TOKEN'), ensure('KGS_TOKEN'));
}

// A hard link appears whole and never replaces a file, so servers that start together agree on one token.
function createToken(settings: Settings, name: TokenName): string {
  const draft = join(createDataDir(settings.DATA_DIR), randomUUID());
  const path = tokenPath(settings, name);
  writeFileSync(draft, `${newToken()}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
  return readFileSync(path, 'utf8').trim();
}
