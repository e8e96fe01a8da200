import { fold } from '../text/fold.js';
import { ESCAPED_BRACKET } from '../text/placeholders.js';
import { replaceSpans, type Span } from '../text/span.js';

export const TAG = 'external-content';

export interface Tag extends Span {
  /** `bare` is an opening tag with no attribute, as prose would mention it. */
  kind: 'open' | 'bare' | 'close';
  bracket: Span;
}

const LOOKALIKE = /<\s*(\/\s*)?externa[li1|]-c[o0]ntent(?:(\s*>)|(?=(\s+[^\s<>=][^<>=]{0,80}=))|)/g;

/** Everything that a reader could take for one of our tags. */
export function findTags(text: string): Tag[] {
  const folded = fold(text);
  return Array.from(folded.text.matchAll(LOOKALIKE), ({ 0: whole, 1: slash, 3: attribute, index }) => ({
    ...folded.toOriginal({ start: index, end: index + whole.length }),
    kind: slash ? 'close' : attribute ? 'open' : 'bare',
    bracket: folded.toOriginal({ start: index, end: index + 1 }),
  }));
}

export function escapeTags(text: string): string {
  const brackets = findTags(text).map((tag) => tag.bracket);
  return replaceSpans(text, brackets, () => ESCAPED_BRACKET);
}
