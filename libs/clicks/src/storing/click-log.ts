import { ClicksDatabase } from '@keywell/database';
import { Injectable } from '@nestjs/common';
import type { Batch } from '../batch.js';
import { metrics } from '../metrics.js';

const BETWEEN_SLOTS = '\x1e';

const REMEMBER =
  'INSERT INTO clicks.batches (id, made_at) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1';

const APPEND = `
  INSERT INTO clicks.log (slot, lines)
  SELECT number - 1, lines FROM string_to_table($1, '${BETWEEN_SLOTS}') WITH ORDINALITY AS slots (lines, number) WHERE lines <> ''`;

/** Where both routes end: a batch becomes one row for each of its slots, once. */
@Injectable()
export class ClickLog {
  constructor(private readonly database: ClicksDatabase) {}

  async append({ id, madeAt, clicks, slots }: Batch): Promise<void> {
    const isNew = await this.database.transaction(async (transaction) => {
      const remembered = await transaction.query(REMEMBER, [id, new Date(madeAt)]);
      if (remembered.length > 0) await transaction.query(APPEND, [slots.join(BETWEEN_SLOTS)]);
      return remembered.length > 0;
    });
    if (isNew) metrics.stored.inc(clicks);
  }
}
