import { withoutPasted } from './pasted.js';
import { typedPart } from './request.js';

const NAME = String.raw`[\x60'"@]{0,2}([\w@./-]{2,200})`;
const ARTICLE = '(?:(?:the|our|my|your|an?) )?';
const NEGATION = /\b(?:don'?t|not|never|no|without|avoid|stop|instead of|rather than|whether|why)\b/;

const ORDERS = {
  change: [
    `\\b(?:update|edit|change|rewrite|fix|create|write|extend|amend|shorten) ${ARTICLE}${NAME}`,
    `\\b(?:add|put|append|move|document|note|(?:it|this|that)(?= (?:in)?to))\\b[^,;]{0,80}?(?<!according|refer|listen|stick|adhere|attention|described|specified|said|stated|shown|as) (?:to|into|in) ${ARTICLE}${NAME}`,
  ],
  install: [`\\b(?:install|add) (?:-\\S{1,20} ){0,3}${ARTICLE}(?:(?:package|dependency|library|crate) )?${NAME}`],
  use: [`\\b(?:run|use|call) ${ARTICLE}(?:tool )?${NAME}`],
};

/** What the user's own words tell the agent to do to a named thing, as `change claude.md` or `install zod`. */
export function ordersIn(prompt: string): string[] {
  const text = withoutPasted(typedPart(prompt).slice(0, 20_000)).replaceAll('’', "'").toLowerCase();
  const sentences = text.split(/[.!?](?=\s|$)|\n/).filter((sentence) => !NEGATION.test(sentence));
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
    verb === 'change'
      ? name.includes('.')
      : verb === 'use'
        ? /[-_]/.test(name)
        : /`|^add .*(?:package|dependency|library|crate) /.test(whole) ||
          (whole.startsWith('install') &&
            !/^install (?:the|our|my|your|an?) |^install (?:it|them|all|dependencies|deps|packages|and|everything)$/.test(
              whole,
            ));
  return [...new Set(orders.filter(isExact).map(({ verb, name }) => `${verb} ${name}`))].slice(0, 100);
}
