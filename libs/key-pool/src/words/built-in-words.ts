import { englishDataset, englishRecommendedTransformers, RegExpMatcher } from 'obscenity';

/** Keywell's routes, and names that a visitor would take for the site's own pages. */
export const RESERVED_NAMES: ReadonlySet<string> = new Set(
  `api admin shorten healthz readyz metrics docs console assets static favicon.ico robots.txt sitemap.xml
   account accounts auth billing dashboard login log-in logout log-out oauth password privacy register
   reset-password security settings signin sign-in signout sign-out signup sign-up terms verify`.split(/\s+/),
);

const dataset = englishDataset.build();

export const OFFENSIVE_WORDS: readonly string[] = [
  ...new Set(
    dataset.blacklistedTerms.map(({ id }) =>
      englishDataset
        .getPayloadWithPhraseMetadata({ termId: id, startIndex: 0, endIndex: 0, matchLength: 0 })
        .phraseMetadata!.originalWord.replaceAll(' ', ''),
    ),
  ),
];

const matcher = new RegExpMatcher({ ...dataset, ...englishRecommendedTransformers });
const ENDING = '(?:e?s|ed|ers?|ing|y|holes?|heads?|a|got|gots)?';
const WORD_ALONE = new RegExp(`^(?:${OFFENSIVE_WORDS.join('|')})${ENDING}$`);
const COMPOUND = /(?:fuck|shit$|cunts?$|nigger|bitch$|whore$)/;

/** The form in which words are compared. */
export function foldCase(word: string): string {
  return word.normalize('NFC').toLowerCase();
}

/** A chosen key is judged by its whole words, so that "scunthorpe" and "class-2027" pass. */
export function isBuiltInWord(folded: string): boolean {
  if (RESERVED_NAMES.has(folded)) return true;
  // The matcher has the last word, as it knows the innocent ones ("cocker", "shiitake"), but it is slow.
  return folded
    .split(/[^\p{L}\p{M}\d]+/u)
    .map((word) => word.replaceAll(/^\d+|\d+$/g, ''))
    .some((word) => (WORD_ALONE.test(word) || COMPOUND.test(word)) && matcher.hasMatch(word));
}
