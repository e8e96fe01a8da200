const MAX_SUGGESTIONS = 10;
/** A rule for what happened once is no habit. */
const MIN_REMOVED = 2;

export interface Suggestion {
  project: string;
  /** Together, since one call can need several. */
  rules: string[];
  removes: number;
}

interface Removable {
  project: string;
  /** The rules with which this interruption would not have happened. Empty if there are none. */
  always: readonly string[];
}

/** The rules that remove most interruptions, the best first. No interruption is counted twice. */
export function suggest(interruptions: readonly Removable[]): Suggestion[] {
  const suggestions: Suggestion[] = [];
  let left = interruptions.filter(({ always }) => always.length > 0);
  while (suggestions.length < MAX_SUGGESTIONS) {
    const alike = new Map<string, Suggestion>();
    for (const { project, always } of left) {
      const key = JSON.stringify([project, always.toSorted()]);
      alike.set(key, { project, rules: [...always], removes: (alike.get(key)?.removes ?? 0) + 1 });
    }
    const [best] = [...alike.values()].sort((a, b) => b.removes - a.removes || a.rules.length - b.rules.length);
    if (!best) break;
    const rest = left
      .map(({ project, always }) => ({
        project,
        always: always.filter((rule) => project !== best.project || !best.rules.includes(rule)),
      }))
      .filter(({ always }) => always.length > 0);
    if (left.length - rest.length >= MIN_REMOVED) suggestions.push({ ...best, removes: left.length - rest.length });
    else break;
    left = rest;
  }
  return suggestions.sort((a, b) => b.removes - a.removes);
}
