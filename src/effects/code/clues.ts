import type { Clue } from '../clue.js';
import type { Language } from '../programs.js';
import { cluesOfCall, isCalled, resultOf } from './calls.js';
import { evaluate, type Scope } from './evaluate.js';
import { cluesOfTraffic, isUrl, noteTraffic, type Traffic } from './network.js';
import { tokensOf } from './tokens.js';
import { type Call, HIDDEN, isKnown, unknown, type Value } from './value.js';

const MAX_LENGTH = 2 << 20;
const MAX_CLUES = 1000;
const MAX_EVALS = 2;
const CLIENT_IMPORT =
  /\b(?:import|from|require|use)\b[^\n]{0,60}\b(?:requests|httpx|aiohttp|urllib3?|axios|got|undici|superagent|net\/http|LWP|HTTP::Tiny|faraday)\b/;
const TEXT_ONLY =
  /^(?:p?print\w*|Print\w*|puts|echo|say|console\.\w+|replace\w*|g?sub|write\w*|append\w*|startswith|startsWith|includes|expect|to[A-Z]\w*|assert\w*|\w*Error)$/;

function cluesAt(text: string, language: Language, evals: number): Clue[] {
  const tokens = text.length > MAX_LENGTH || evals > MAX_EVALS ? undefined : tokensOf(text, language);
  if (!tokens) return [{ kind: 'unresolved' }];
  const clues: Clue[] = [];
  const traffic: Traffic = { clues: [], spare: new Set(), holds: 0 };
  const namesClient = CLIENT_IMPORT.test(text);
  const evaluated = new Set<string>();
  const note = (value: Value): void => {
    for (const item of [value, ...(value.items?.slice(0, 100) ?? [])])
      if (isUrl(item) && !item.text.includes('\n')) traffic.spare.add(item.text);
  };
  const call = (made: Call): Value => {
    const [first] = made.args;
    if (clues.length > MAX_CLUES || traffic.clues.length > MAX_CLUES) return unknown();
    if (noteTraffic(made, traffic, namesClient))
      return { ...unknown(HIDDEN), origin: made.path.endsWith('Request') ? made.path : 'response' };
    if (!isCalled(made, TEXT_ONLY)) made.args.forEach(note);
    const runsText = made.path === 'eval' || (made.path === 'exec' && language === 'python');
    if (runsText && first && isKnown(first) && !(first.holds & HIDDEN)) evaluated.add(first.text);
    else clues.push(...cluesOfCall(made));
    return resultOf(made);
  };
  const scope: Scope = { language, variables: new Map(), call, note };
  evaluate(tokens, scope, false);
  const inner = evaluated.size > 0 ? cluesAt([...evaluated].join('\n'), language, evals + 1) : [];
  const all = [...clues, ...cluesOfTraffic(traffic), ...inner];
  return all.length > MAX_CLUES ? [...all.slice(0, MAX_CLUES), { kind: 'unresolved' }] : all;
}

/**
 * What code would do, as far as its text shows. `UNKNOWN` in a clue stands for text that it does not show.
 * Code past the limits on size, nesting and number of clues is `unresolved`.
 */
export function cluesInCode(text: string, language: Language): Clue[] {
  return [...new Map(cluesAt(text, language, 0).map((clue) => [JSON.stringify(clue), clue])).values()];
}
