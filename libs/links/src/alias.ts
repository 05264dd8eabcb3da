import { Refusal } from '@keywell/errors';

const MAX_ALIAS_LENGTH = 64;

/** Invisible letters and marks are left out too: they would let one alias pass for another. */
const FOREIGN_CHARACTER = /[^\p{L}\p{M}\p{Nd}_.-]|\p{Default_Ignorable_Code_Point}/u;

/** A bad alias is refused, never rewritten into another. Only its Unicode form is settled, as NFC. */
export function parseAlias(text: string): string {
  const refuse = (cause: string): never => {
    throw new Refusal('invalid', 'alias_invalid', `custom_alias: ${cause}`);
  };
  const alias = text.slice(0, 16 * MAX_ALIAS_LENGTH).normalize('NFC');
  if (Array.from(alias).length > MAX_ALIAS_LENGTH) refuse(`longer than ${MAX_ALIAS_LENGTH} characters`);
  const [foreign] = FOREIGN_CHARACTER.exec(alias) ?? [];
  if (foreign) {
    const codePoint = foreign.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
    refuse(
      `${JSON.stringify(foreign)} (U+${codePoint}) is not allowed. Use letters, digits, "-", "_" and inner dots`,
    );
  }
  if (alias.startsWith('.') || alias.endsWith('.')) refuse('"." is not allowed at the start or end');
  return alias;
}

/** A code that worked elsewhere need only fit in one segment of a path. */
export function parseImportedCode(text: string): string {
  const code = text.normalize('NFC');
  if (couldBeCode(code) && !/\/|^\.\.?$/.test(code)) return code;
  throw new Refusal(
    'invalid',
    'code_invalid',
    `code: ${JSON.stringify(text.slice(0, 100))} does not fit in one segment of a path`,
  );
}

/** Whether any link could have this code, which spares the database from being asked about the rest. */
export function couldBeCode(text: string): boolean {
  return /^[^\p{Cc}\p{Cs}]{1,256}$/u.test(text);
}
