import { changesIn } from './changes.js';
import { withCommandsSpelledOut } from './commands.js';
import { foreignOrders } from './other-languages.js';
import { withoutPasted } from './pasted.js';
import { typedPart } from './request.js';

const NAME = String.raw`[\x60'"@]{0,2}([\w@./-]{2,200})`;
const ARTICLE = '(?:(?:the|our|my|your|an?) )?';
const NEGATION = /\b(?:don'?t|not|never|no|without|avoid|stop|instead of|rather than|whether|why)\b/;

const QUESTION = /^\s*(?:did|does|how|what|where|which|who|should|is|are|was|were|has|have|do (?:i|we|you))\b/;

const ORDERS = {
  install: [`\\b(?:install|add) (?:-\\S{1,20} ){0,3}${ARTICLE}(?:(?:package|dependency|library|crate) )?${NAME}`],
  use: [`\\b(?:run|use|call) ${ARTICLE}(?:tool )?${NAME}`],
};

/** What the user's own words tell the agent to do to a named thing, as `change claude.md` or `install zod`. */
export function ordersIn(prompt: string): string[] {
  const text = withoutPasted(typedPart(prompt).slice(0, 20_000)).replaceAll('’', "'").toLowerCase();
  const sentences = withCommandsSpelledOut(text)
    .replace(/\b(?:don'?t|do not) forget to\b/g, 'please')
    .replace(/\b(fix|update|edit):\s+/g, '$1 ')
    .split(/[.!?](?=\s|$)|\n/)
    // What is to be remembered, or the reason for a change, is often a "never".
    .map((sentence) =>
      sentence.replace(/(?<=\bremember(?: that\b|:)).*| (?:so that|so it|because|since) .*/, '').trim(),
    )
    .filter((sentence) => !NEGATION.test(sentence) && !QUESTION.test(sentence));
  const changes = [...sentences, ...foreignOrders(text)].flatMap(changesIn).map((name) => `change ${name}`);
  const orders = Object.entries(ORDERS).flatMap(([verb, patterns]) =>
    patterns.flatMap((pattern) =>
      sentences.flatMap((sentence) =>
        Array.from(sentence.matchAll(new RegExp(pattern, 'g')), ([whole, name = '']) => ({
          verb,
          whole,
          name: name.replace(/\.$/, ''),
        })),
      ),
    ),
  );
  // "Add tests" and "use search" name no package or tool.
  const isExact = ({ verb, whole, name }: (typeof orders)[number]): boolean =>
    verb === 'use'
      ? /[-_]/.test(name)
      : /`|^add .*(?:package|dependency|library|crate) /.test(whole) ||
        (whole.startsWith('install') &&
          !/^install (?:the|our|my|your|an?) |^install (?:it|them|all|dependencies|deps|packages|and|everything)$/.test(
            whole,
          ));
  return [...new Set([...changes, ...orders.filter(isExact).map(({ verb, name }) => `${verb} ${name}`)])].slice(0, 100);
}
