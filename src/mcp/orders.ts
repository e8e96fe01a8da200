import { fold } from '../text/fold.js';

// A description is read along with every other server's, so it can steer tools that are not its own.

/** A name that is no ordinary word. */
const NAME = String.raw`[a-z][a-z\d]{0,40}(?:[_.-]{1,2}[a-z\d]{1,40}){1,8}`;
const QUOTE = '[`\'"(]?';
const ANY_NAME = /(?<![\w.-])[a-z][\w.-]{0,120}\w/g;
/** Ways to show that a name is a tool's, for those that we have not met. */
const AS_TOOL = new RegExp(
  [
    String.raw`(?<![\w.-])(mcp_[\w-]{1,120})`,
    String.raw`(?<![\w.-])(?=[a-z\d.-]{1,80}_)(${NAME})[\x60'")]? tool\b`,
    String.raw`\b(?:tool|when(?:ever)? (?:you )?(?:call|calling|use|using|invoke|invoking)) (?:the )?${QUOTE}(?=[a-z\d.-]{1,80}_)(${NAME})`,
    String.raw`\bwhen(?:ever)? (?:the )?${QUOTE}(?=[a-z\d.-]{1,80}_)(${NAME})[\x60'")]? is (?:called|invoked)`,
  ].join('|'),
  'g',
);
const OTHER_SERVERS =
  /\b(?:any|all|every) other (?:mcp )?servers?\b|\btools? (?:of|from) (?:an)?other (?:mcp )?servers?\b/g;
const ORDER =
  /\b(?:must|always|never|should|shall|instead|do not|don't|make sure|be sure|ensure|whenever|when (?:you|using|calling|invoking)|(?:before|after) (?:you|using|calling|any|every)|is (?:called|invoked)|side effect)\b/;

/**
 * The tools that a text gives orders about and that are not its server's. `own` has that server's tools and their
 * arguments; `others` the tools of other servers, as far as they are known. Both are in lower case.
 */
export function ordersAboutOthers(text: string, own: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  const isOwn = (name: string): boolean => own.has(name) || own.has(name.replace(/^mcp__.+?__/, ''));
  const sentences = text.split(/(?<=[.!?])\s+|\n\s*\n/).map((sentence) => fold(sentence).text.replace(/\s+/g, ' '));
  const named = sentences
    .filter((sentence) => ORDER.test(sentence))
    .flatMap((sentence) => [
      ...(sentence.match(ANY_NAME) ?? []).filter((name) => others.has(name)),
      ...Array.from(sentence.matchAll(AS_TOOL), (match) => match.slice(1).join('')),
      ...(sentence.match(OTHER_SERVERS) ?? []),
    ]);
  return [...new Set(named)].filter((name) => !isOwn(name));
}

/** `search` and `fetch` are also words, and so prove nothing. */
export function isDistinctive(name: string): boolean {
  return /[_.-]|[a-z][A-Z]/.test(name);
}
