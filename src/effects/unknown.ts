// Text that exists only once a command runs is written as one of these marks, so that the known text around it can
// still be judged. A call that holds a mark itself only makes its own text unknown.

export const UNKNOWN = '\u0001';
/** Unknown, and made from a credential. */
export const SECRET = '\u0002';
/** The name of some file that a search found. */
export const SOME_FILE = '\u0003';

const MARKS = new RegExp(`[${UNKNOWN}${SECRET}${SOME_FILE}]+`, 'g');

export function isKnown(text: string): boolean {
  return text.search(MARKS) < 0;
}

/** Whether the text could turn out to be anything at all. */
export function isArbitrary(text: string): boolean {
  return text.includes(UNKNOWN) || text.includes(SECRET);
}

export function withoutMarks(text: string, filler: string): string {
  return text.replace(MARKS, filler);
}

/** Unknown text that is still a secret if it was made from one. */
export function derivedFrom(...texts: readonly string[]): string {
  return texts.some((text) => text.includes(SECRET)) ? SECRET : UNKNOWN;
}

export function isSecretName(variable: string): boolean {
  return (
    /(?:^|_)(?:TOKEN|SECRET|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|PAT|KEY|APIKEY|AUTH)$|PASSWORD$|SECRET_|^DATABASE_URL$/.test(
      variable,
    ) && !/PUBLI[CS]|CACHE_KEY/.test(variable)
  );
}
