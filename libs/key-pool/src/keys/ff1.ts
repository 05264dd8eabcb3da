import { createCipheriv, type Cipher } from 'node:crypto';

/** The most values that half a string may take, for the arithmetic below to be exact in doubles. */
export const MAX_HALF_SIZE = 2 ** 42;

const ROUNDS = 10;
const AES_BLOCK = 16;

/** Strings as the values of their two halves: the first `floor(length / 2)` digits, and the rest. */
export type Halves = [left: Float64Array, right: Float64Array];

interface Modulus {
  size: number;
  /** What each byte of a round's output is worth, modulo `size`. */
  weights: Float64Array;
}

/**
 * FF1 (NIST SP 800-38G) with an empty tweak, for many strings at once: a round of all of them is one AES
 * call. The letters in the comments are the standard's.
 */
export class Ff1 {
  readonly rightSize: number;
  private readonly aes: Cipher;
  /** The length of a half in bytes, b. */
  private readonly halfBytes: number;
  /** CBC-MAC's state after the block P, which is the same for every string and round. */
  private readonly prefix: Buffer;
  private readonly moduli: [even: Modulus, odd: Modulus];

  constructor(secret: Buffer, radix: number, length: number) {
    const leftLength = Math.floor(length / 2);
    const power = (exponent: number): number => Number(BigInt(radix) ** BigInt(exponent));
    this.rightSize = power(length - leftLength);
    this.halfBytes = Math.ceil((this.rightSize - 1).toString(2).length / 8);
    const outputBytes = 4 * Math.ceil(this.halfBytes / 4) + 4;
    this.moduli = [modulus(power(leftLength), outputBytes), modulus(this.rightSize, outputBytes)];

    this.aes = createCipheriv(`aes-${secret.length * 8}-ecb`, secret, null).setAutoPadding(false);
    this.prefix = this.aes.update(
      Buffer.of(1, 2, 1, 0, 0, radix, ROUNDS, leftLength, 0, 0, 0, length, 0, 0, 0, 0),
    );
  }

  /** Works in place. */
  encrypt(halves: Halves): void {
    const input = Buffer.alloc(halves[0].length * AES_BLOCK, this.prefix);
    for (let round = 0; round < ROUNDS; round++) this.round(round, halves, input, 1);
  }

  /** Works in place. */
  decrypt(halves: Halves): void {
    const input = Buffer.alloc(halves[0].length * AES_BLOCK, this.prefix);
    for (let round = ROUNDS - 1; round >= 0; round--) this.round(round, halves, input, -1);
  }

  // Adds a function of one half to the other. The halves take turns instead of swapping places.
  private round(round: number, [left, right]: Halves, input: Buffer, sign: 1 | -1): void {
    const [target, source] = round % 2 === 0 ? [left, right] : [right, left];
    const { size, weights } = this.moduli[round % 2]!;

    // Q is zeros, the round's number and the source half. Only its last eight bytes ever change.
    const tail = Buffer.alloc(8);
    tail[7 - this.halfBytes] = round;
    const high = tail.readInt32BE(0) ^ this.prefix.readInt32BE(8);
    const low = tail.readInt32BE(4) ^ this.prefix.readInt32BE(12);
    const blocks = new DataView(input.buffer, input.byteOffset, input.length);
    for (let i = 0; i < source.length; i++) {
      blocks.setInt32(i * AES_BLOCK + 8, high ^ (source[i]! / 2 ** 32));
      blocks.setInt32(i * AES_BLOCK + 12, low ^ source[i]!);
    }

    const output = this.aes.update(input);
    for (let i = 0; i < target.length; i++) {
      let y = 0;
      for (let byte = 0; byte < weights.length; byte++) y += output[i * AES_BLOCK + byte]! * weights[byte]!;
      const sum = target[i]! + sign * y;
      // Several times faster than %. The quotient is under 2^11, so rounding never carries it to a whole number.
      target[i] = sum - Math.floor(sum / size) * size;
    }
  }
}

// The weights lie between -size / 2 and size / 2, which keeps twelve weighted bytes below 2^53.
function modulus(size: number, bytes: number): Modulus {
  const weights = Float64Array.from({ length: bytes }, (_, byte) => {
    const weight = Number(256n ** BigInt(bytes - 1 - byte) % BigInt(size));
    return weight > size / 2 ? weight - size : weight;
  });
  return { size, weights };
}
