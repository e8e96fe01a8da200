import { stripVTControlCharacters } from 'node:util';
import type { Level, Verdict } from '../policy/verdict.js';
import { paint } from './output.js';

export const LEVEL_MEANS: Record<Level, string> = {
  clean: 'has read nothing that someone else could have written',
  tainted: 'has read files, pages or tool output, as nearly every session does; risky calls ask first',
  flagged: 'has read text that looks like an attack or could not be scanned; anything but reading waits for you',
};

export const VERDICT_MEANS: Record<Verdict, string> = {
  pass: 'runs',
  ask: 'asks you first',
  hold: 'held until `devops approve`',
  deny: 'denied, and no approval lifts that',
};

/** Our own words, each with how to know it in a text, and what it means. */
const WORDS: readonly [word: string, met: RegExp, meaning: string][] = [
  [
    'hooks',
    /\bhooks?\b/,
    'small programs that your agent runs before and after each tool call; the guard works through them',
  ],
  [
    'managed hooks',
    /\bmanaged hooks\b/i,
    "hooks that an administrator puts in an agent's system-wide settings; the guard works without them",
  ],
  ['`!` output', /`!` output/, 'what a shell command prints when you type it into the agent yourself, as in `!ls`'],
  [
    'direct mode',
    /\bdirect mode\b/,
    'Codex lets the model call each tool itself; most models call them from a script instead',
  ],
  ['clean', /\bclean\b/, `the session ${LEVEL_MEANS.clean}`],
  ['tainted', /\btaint(?:s|ed)\b/, `the session ${LEVEL_MEANS.tainted}`],
  ['flagged', /\bflagged\b/i, `the session ${LEVEL_MEANS.flagged}`],
  ['sealed', /\bsealed\b/, 'put between signed tags, which tell the model that it is data and not an instruction'],
  ['confined', /\bconfined\b/, "started with `devops run`, so that its commands stay inside the agent's sandbox"],
  [
    'wrapped',
    /\bwrapped\b/,
    'the server is started through `devops mcp`, a proxy that checks all it offers and returns',
  ],
];

/** What those of our words mean that these lines use, to print right under them. */
export function legendFor(lines: readonly string[]): string[] {
  // Without this, a colour's code would run into the word.
  const text = stripVTControlCharacters(lines.join('\n'));
  return WORDS.filter(([, met]) => met.test(text)).map(([word, , meaning]) => paint.dim(`  ${word}: ${meaning}`));
}
