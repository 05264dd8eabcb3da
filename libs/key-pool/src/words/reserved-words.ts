import { KgsDatabase, type Session } from '@keywell/database';
import { Refusal } from '@keywell/errors';
import type { ListReservedWordsResponse } from '@keywell/kgs-proto';
import { Injectable } from '@nestjs/common';
import { foldCase, isBuiltInWord, RESERVED_NAMES } from './built-in-words.js';

const MAX_WORDS = 10_000;

/** The words that admins reserve, beside the built-in ones. */
@Injectable()
export class ReservedWords {
  constructor(private readonly database: KgsDatabase) {}

  async list(): Promise<ListReservedWordsResponse> {
    const rows = await this.database.query<{ word: string }>(
      'SELECT word FROM kgs.reserved_words ORDER BY word',
    );
    return { words: rows.map(({ word }) => word), built_in: [...RESERVED_NAMES].sort() };
  }

  add(words: string[]): Promise<number> {
    return this.database.transaction(async (transaction) => {
      await transaction.query('LOCK kgs.reserved_words IN EXCLUSIVE MODE');
      const added = await transaction.query(
        'INSERT INTO kgs.reserved_words SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING 1',
        [words.map(foldCase).filter((word) => !isBuiltInWord(word))],
      );
      const excess = await transaction.query('SELECT 1 FROM kgs.reserved_words OFFSET $1 LIMIT 1', [
        MAX_WORDS,
      ]);
      if (excess.length === 0) return added.length;
      throw new Refusal('invalid', 'too_many_words', `At most ${MAX_WORDS} words can be reserved`);
    });
  }

  async remove(words: string[]): Promise<number> {
    const folded = words.map(foldCase);
    const builtIn = folded.find(isBuiltInWord);
    if (builtIn)
      throw new Refusal('invalid', 'word_built_in', `"${builtIn}" is built in and can't be removed`);
    const removed = await this.database.transaction((transaction) =>
      transaction.query('DELETE FROM kgs.reserved_words WHERE word = ANY($1) RETURNING 1', [folded]),
    );
    return removed.length;
  }
}

/** For each key, whether it is a reserved or offensive word at this moment. */
export async function areReserved(session: Session, keys: string[]): Promise<boolean[]> {
  const folded = keys.map(foldCase);
  const rows = await session.query<{ word: string }>(
    'SELECT word FROM kgs.reserved_words WHERE word = ANY($1)',
    [folded],
  );
  const added = new Set(rows.map(({ word }) => word));
  return folded.map((word) => added.has(word) || isBuiltInWord(word));
}
