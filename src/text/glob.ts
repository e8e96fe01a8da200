/** Wildcard matching that returns only to the last star, so no pattern can make it backtrack for long. */
function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  matchesOne: (expected: string, item: string) => boolean,
): boolean {
  let [p, i, lastStar, resume] = [0, 0, -1, 0];
  while (i < items.length) {
    const expected = pattern[p];
    if (expected === star) [lastStar, resume] = [p++, i];
    else if (expected !== undefined && matchesOne(expected, items[i] ?? '')) [p, i] = [p + 1, i + 1];
    else if (lastStar >= 0) [p, i] = [lastStar + 1, ++resume];
    else return false;
  }
  while (pattern[p] === star) p++;
  return p === pattern.length;
}

/** `*` stands for any run of characters and `?` for one. */
export function matchesName(pattern: string, name: string): boolean {
  // Most patterns that a name is held against differ from it at once.
  if (pattern[0] !== name[0] && pattern[0] !== '*' && pattern[0] !== '?') return false;
  return matchesSequence(pattern, name, '*', (expected, found) => expected === '?' || expected === found);
}

/** Segment by segment; `**` stands for any number of segments, or none. */
export function matchesPath(pattern: readonly string[], segments: readonly string[]): boolean {
  return matchesSequence(pattern, segments, '**', matchesName);
}

/** Only `*` is special. */
export function matchesStars(pattern: string, text: string): boolean {
  return pattern.includes('*')
    ? matchesSequence(pattern, text, '*', (expected, found) => expected === found)
    : pattern === text;
}

/** One spelling for all that a Mac's disk takes for the same name: any case, `ſ` for `s`, `ﬁ` for `fi`, accents composed or not. */
export function foldCase(path: string): string {
  const lower = path.toLowerCase();
  return /[^ -~]/.test(lower) ? lower.toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFC') : lower;
}
