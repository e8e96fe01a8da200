import leven from 'leven';

const MAX_CHARS = 100;

/** The known word that a typed one is most likely a slip for, or the start of. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  const word = typed.toLowerCase();
  if (word.length < 2 || word.length > MAX_CHARS) return undefined;
  const distance = (other: string): number =>
    other.toLowerCase().startsWith(word) ? 1 : leven(other.toLowerCase(), word);
  const [best] = [...known].toSorted((a, b) => distance(a) - distance(b));
  return best !== undefined && distance(best) <= (word.length > 3 ? 2 : 1) ? best : undefined;
}

/** A sentence with a space before it, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const word = nearest(typed, known);
  return word === undefined ? '' : ` Did you mean ${word}?`;
}
