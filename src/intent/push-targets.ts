// No branch can have these names.
export const TAGS = 'the tags';
export const ALL_BRANCHES = 'all branches';
export const DEFAULT_BRANCH = 'the default branch';

const NEGATION = /\b(?:don'?t|not|never|no|without|avoid|instead of|rather than)\b/;
const ONTO =
  /\b(?:push|merge|land|commit)(?:ed|ing)?\b(?: [\w/.'-]+){0,8}? (?:(?:straight|directly) )?(?:to|onto|into|on) (?:the )?(?:origin[ /])?([\w/.-]*\w)|\bhead:(?:refs\/heads\/)?([\w/.-]*\w)|\bpush (?:-u )?\w+ [\w/.-]+:([\w/.-]*\w)/g;

/** Where a prompt that asks for a push says that it should go, and what besides a branch. */
export function pushTargetsIn(words: string): string[] {
  const clauses = words
    .slice(0, 20_000)
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll('`', '')
    .split(/[.!?;,](?=\s|$)|\n| but /)
    .map((clause) => clause.split(NEGATION)[0]?.split(/\b(?:pr|mr|(?:pull|merge)[ -]request)s?\b/)[0] ?? '');
  const targets = clauses.flatMap((clause) => [
    ...Array.from(clause.matchAll(ONTO), (found) => found.slice(1).join('')).map((name) =>
      name === 'default' ? DEFAULT_BRANCH : name,
    ),
    ...(/\btag(?:s|ged)?\b/.test(clause) ? [TAGS] : []),
    ...(/\b(?:all|every) (?:\w+ ){0,2}branch|push --all\b/.test(clause) ? [ALL_BRANCHES] : []),
  ]);
  return [...new Set(targets)].slice(0, 20);
}
