import type { Span } from './span.js';

/** A changed copy of a text that knows where its parts came from. */
export interface Rewritten {
  text: string;
  toOriginal(span: Span): Span;
}

/** Replaces each match of a global pattern, in order. A span that touches a replacement maps to all that it replaced. */
export function rewrite(text: string, pattern: RegExp, replace: (match: string, at: number) => string): Rewritten {
  // Only changes of length are recorded, in parallel arrays, since there may be a million of them.
  const starts: number[] = [];
  const ends: number[] = [];
  const originalStarts: number[] = [];
  const originalEnds: number[] = [];
  let shift = 0;
  const result = text.replace(pattern, (match: string, at: number) => {
    const replacement = replace(match, at);
    if (replacement.length !== match.length) {
      starts.push(at + shift);
      ends.push(at + shift + replacement.length);
      originalStarts.push(at);
      originalEnds.push(at + match.length);
      shift += replacement.length - match.length;
    }
    return replacement;
  });

  function sourceOf(position: number): Span {
    let low = 0;
    let high = starts.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) <= position) low = middle + 1;
      else high = middle;
    }
    const past = position - (ends[low - 1] ?? 0);
    const end = originalEnds[low - 1] ?? 0;
    return past < 0 ? { start: originalStarts[low - 1] ?? 0, end } : { start: end + past, end: end + past + 1 };
  }

  return {
    text: result,
    toOriginal(span: Span): Span {
      const { start } = sourceOf(span.start);
      return { start, end: span.end > span.start ? sourceOf(span.end - 1).end : start };
    },
  };
}
