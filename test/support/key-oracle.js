import { FF1 } from '@noble/ciphers/ff1.js';

/** A pool's key number `number`, worked out with another implementation of FF1. */
export function keyNumbered({ alphabet, length, secret }, number) {
  const radix = BigInt(alphabet.length);
  const digits = Array.from({ length }, (_, i) =>
    Number((BigInt(number) / radix ** BigInt(length - 1 - i)) % radix),
  );
  return FF1(alphabet.length, Uint8Array.from(secret))
    .encrypt(digits)
    .map((digit) => alphabet[digit])
    .join('');
}

/** What the oracle needs of a pool, read from its database. */
export async function poolSecrets(database, name = 'default') {
  const [pool] = await database.sql(
    `SELECT alphabet, length, encode(secret, 'hex') AS secret FROM kgs.pools WHERE name = '${name}'`,
  );
  return { ...pool, secret: Buffer.from(pool.secret, 'hex') };
}
