import type { Target } from '../effects/effect.js';
import { plainTarget } from '../effects/rows/declared.js';
import { isObject, stringsIn } from '../text/json.js';
import { addressesIn, clausesOf } from './addresses.js';
import type { Exposure } from './exposure.js';

/** Where the targets of a declared tool could have come from. Values are as `plainTarget` spells them. */
export interface TargetOrigins {
  wasSaid(phrase: string): boolean;
  isOwnRecord(sort: string, value: string): boolean;
  /** The first content that held all these words. It only explains a stop. */
  whereRead(words: readonly string[]): Exposure | undefined;
}

const MAX_PHRASE_WORDS = 6;
const MAX_PROMPT_WORDS = 2000;
const SHORT_NUMBER = /^\d{1,5}$/;
const AROUND = /^["'`“‘(<[{*]{1,8}|["'`”’)>\]},.;:!?*]{1,8}$/g;
const QUOTED = /(?<!\w)(["'`])([^"'`\n]{1,200})\1(?!\w)/g;

/** `files 11 and 13` says `file 11` and `file 13`; `#13` says `id 13`. */
function numbersIn(words: readonly string[]): string[] {
  let lead = '';
  return words.flatMap((typed) => {
    const word = typed.replace(AROUND, '');
    const number = word.replace(/^#/, '');
    if (SHORT_NUMBER.test(number)) return `${/^[#"'`]/.test(typed) ? 'id' : lead} ${number}`;
    if (!/^(?:and|or|is)$/.test(word)) lead = word.replace(/s$/, '');
    return [];
  });
}

function phrasesOf(clauses: readonly string[]): string[] {
  let room = MAX_PROMPT_WORDS;
  return clauses.flatMap((clause) => {
    const words = plainTarget(clause).split(' ').filter(Boolean).slice(0, Math.max(room, 0));
    room -= words.length;
    const runs = words.flatMap((_, start) =>
      words.slice(start, start + MAX_PHRASE_WORDS).map((__, more) => words.slice(start, start + more + 1).join(' ')),
    );
    return [
      ...runs.map((run) => run.replace(AROUND, '').replace(/^[#@]/, '')),
      ...Array.from(words.join(' ').matchAll(QUOTED), ([, , quoted = '']) => quoted),
      ...numbersIn(words),
    ];
  });
}

/** Each run of whole words in a prompt, less pasted material and what the prompt forbids or warns of. */
export function phrasesSaidIn(prompt: string): string[] {
  const { named, refused } = clausesOf(prompt);
  const forbidden = new Set(phrasesOf(refused));
  return [...new Set(phrasesOf(named))].filter((phrase) => !forbidden.has(phrase));
}

/** The phrases that would name a target. A small number is in many a date and count, so it needs a word that says what it is. */
export function phrasesNaming({ argument, sort, value }: Target, toolName: string): string[] {
  const bare = value.replace(/^[#@]/, '');
  if (!SHORT_NUMBER.test(bare)) return [bare];
  const names = `${argument} ${sort} ${toolName.replace(/^mcp__.+?__/, '')}`.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  const leads = names.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  return ['id', 'number', ...leads].map((lead) => `${lead.replace(/s$/, '')} ${bare}`);
}

/** A tool may store a value in another case, or without its spacing. */
const skeleton = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');

export function wordsIn(text: string): string[] {
  return [...new Set(text.split(/[^\p{L}\p{N}@.+_-]+/u).map(skeleton))].filter(Boolean);
}

function numbersAmong(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(numbersAmong);
  if (isObject(value)) return Object.values(value).flatMap(numbersAmong);
  return typeof value === 'number' ? [String(value)] : [];
}

/** All that a call could have put into a record. */
export function piecesIn(input: unknown): string[] {
  const texts = [...stringsIn(input), ...numbersAmong(input)];
  return [...new Set(texts.flatMap((text) => [skeleton(text), ...wordsIn(text), ...addressesIn(text).map(skeleton)]))];
}

export function isMadeOf(value: string, has: (piece: string) => boolean): boolean {
  return has(skeleton(value)) || wordsIn(value).every(has);
}
