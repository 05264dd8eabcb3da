import { InvalidArgumentError, type Command } from 'commander';

/** A subcommand that talks to a server, and so can print the reply as JSON. */
export function clientCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print JSON');
}

export interface Output {
  json?: boolean;
}

export function wholeNumber(text: string): number {
  if (/^(\d{1,16}|\d{1,3}([,_]\d{3}){1,5})$/.test(text)) return Number(text.replaceAll(/[,_]/g, ''));
  throw new InvalidArgumentError('It must be a whole number, such as 1000 or 1,000.');
}

/** For an option that can also be cleared. Commander takes a parser's null for no value, so '' stands for it. */
export function wholeNumberOrNone(text: string): number | '' {
  return text === 'none' ? '' : wholeNumber(text);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A command's options as the fields of a request: `--max-links` is `max_links`, and an empty value is null. */
export function fieldsOf(options: object): Record<string, unknown> {
  const given = Object.entries(options).filter(([name, value]) => name !== 'json' && value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [
      name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      value === '' ? null : value,
    ]),
  );
}
