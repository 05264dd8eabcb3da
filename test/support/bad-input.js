// Requests for the property tests: most are nearly right, so that they get past the first check.
import fc from 'fast-check';

/** FUZZ_SEED and FUZZ_RUNS try other inputs, and more of them. */
const PARAMETERS = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 60),
  // Requests change the server, so a smaller one would not meet the same state.
  endOnFailure: true,
};

const ODD_PIECES = [
  ...['', ' ', '\0', '\ud800', '\udfff', '\ufffd', '\uffff', '\r\n', '\u202e', '😀', 'İ', 'ß', 'e\u0301'],
  ...['%', '%00', '%ed%a0%80', '_', '\\', '"', "'", ',', '{}', '$1', '.', '..', '/', '*', '#', '?', ':', '='],
  ...['__proto__', 'constructor', 'null', 'NaN', '-1', '1e999', '99999999999999999999'],
  ...[65, 257, 2_049].map((length) => 'x'.repeat(length)),
  'ﷺ'.repeat(64),
];

export const oddText = fc.oneof(
  fc.array(fc.constantFrom(...ODD_PIECES), { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join('')),
  fc.constantFrom(...ODD_PIECES),
  fc.string({ unit: 'binary' }),
);

// None is between a million and two billion, which would be a valid order for minutes of refilling.
export const oddNumber = fc.constantFrom(
  ...[-1, 0, 0.5, 1e-7, -(2 ** 31), -(2 ** 53), 1e308],
  ...[31, 32, 53, 63, 64].flatMap((bits) => [2 ** bits - 1, 2 ** bits]),
);

export function mostly(usual, odd, weight = 8) {
  return fc.oneof({ arbitrary: usual, weight }, { arbitrary: odd, weight: 1 });
}

/** One of the texts, at times with something odd in or instead of it. */
export function textLike(texts) {
  const known = fc.constantFrom(...texts);
  const spoiled = fc
    .tuple(known, oddText, fc.nat())
    .map(
      ([text, odd, at]) => text.slice(0, at % (text.length + 1)) + odd + text.slice(at % (text.length + 1)),
    );
  return mostly(known, fc.oneof(spoiled, oddText), 4);
}

/**
 * `check` gives `attempt` the inputs, and notes in `faults` what went wrong. An attempt says whether its input
 * was accepted. Inputs that are all refused are a fault too: they tested nothing but the first check.
 */
export function faultFinder() {
  const faults = [];
  const shown = (value) => fc.stringify(value).replaceAll(/(.{1,8}?)\1{20,}/g, '$1…');
  async function check(name, inputs, attempt) {
    let accepted = false;
    const property = fc.asyncProperty(inputs, async (input) => {
      accepted = (await attempt(input)) || accepted;
    });
    const { failed, counterexample, errorInstance } = await fc.check(property, PARAMETERS);
    if (failed) faults.push(`${name}: ${errorInstance.message}, for ${shown(counterexample[0])}`);
    else if (!accepted) faults.push(`${name}: nothing was accepted`);
  }
  return { check, faults };
}

/** The server's log lines at the level of an error. */
export function errorsIn(log) {
  return log.split('\n').filter((line) => line.includes('"level":"error"'));
}
