import { dropHidden } from './disarm.js';

/** NFKC would turn these into other text: emoji such as ™️, Arabic phrase signs, and the punctuation and spaces of CJK writing. */
const KEPT = String.raw`[\p{Extended_Pictographic}\ufdfa\ufdfb]|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3001-\u303f\u30fc])[，．！？：；（）～…\u3000]{1,8}|[（\u3000](?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])`;
/** The alphabets, which can skip that slow test. */
const NEVER_KEPT = String.raw`[\u00c0-\u1fff]`;

let pieces: RegExp | undefined;

/** NFKC, without invisible characters. It works piece by piece, since NFKC is quadratic in a run of combining marks. */
export function normalise(text: string): string {
  pieces ??= new RegExp(
    String.raw`(?=[a-zA-Z]?[^\0-\x7f])(?:(${KEPT})|[a-zA-Z]?(?:${NEVER_KEPT}|(?!${KEPT})[^\0-\x7f]){1,64})`,
    'gu',
  );
  const shown = dropHidden(text.toWellFormed());
  return /[^\0-\x7f]/.test(shown)
    ? shown.replace(pieces, (piece, kept?: string) => kept ?? piece.normalize('NFKC'))
    : shown;
}
