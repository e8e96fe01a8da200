/** A half-open range of UTF-16 code units. */
export interface Span {
  start: number;
  end: number;
}

/** Replaces each span; spans that overlap are replaced as one. */
export function replaceSpans(text: string, spans: readonly Span[], replace: (passage: string) => string): string {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  let result = '';
  let position = 0;
  for (const { start, end } of merged) {
    result += text.slice(position, start) + replace(text.slice(start, end));
    position = end;
  }
  return result + text.slice(position);
}

/** The spans in order, each with the number of the line where it starts. */
export function withLines<Item extends Span>(text: string, spans: readonly Item[]): (Item & { line: number })[] {
  let [line, position] = [1, 0];
  return spans
    .toSorted((a, b) => a.start - b.start)
    .map((span) => {
      line += text.slice(position, span.start).split('\n').length - 1;
      position = span.start;
      return { ...span, line };
    });
}
