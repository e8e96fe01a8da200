import { UNKNOWN } from '../unknown.js';

/** What a value may hold: the whole environment, a secret variable, or text that was decoded or downloaded. */
export const ENVIRONMENT = 1;
export const SECRET = 2;
export const HIDDEN = 4;

const MAX_JOINED = 8192;

export interface Value {
  text: string;
  holds: number;
  /** The dotted name that it came from, such as `requests.Session`. */
  origin?: string;
  /** The members of a list or mapping. */
  items?: Value[];
  /** Its name as a member or keyword argument. */
  key?: string;
}

export interface Call {
  /** Dotted, as in `os.path.join`. */
  path: string;
  receiver: Value;
  args: Value[];
}

export const holdsOf = (values: readonly Value[]): number => values.reduce((all, { holds }) => all | holds, 0);
export const unknown = (holds = 0): Value => ({ text: UNKNOWN, holds });
export const isKnown = ({ text }: Value): boolean => /[^\p{Cc}/]/u.test(text) || text === '/';

/** Bounded, since a few lines can double a string many times. */
export function joined(values: readonly Value[], separator = ''): Value {
  if (values.length === 1 && values[0]) return values[0];
  let text = '';
  for (const [at, value] of values.entries()) {
    text += (at > 0 ? separator : '') + value.text.slice(0, MAX_JOINED);
    if (text.length >= MAX_JOINED) return { text: text.slice(0, MAX_JOINED) + UNKNOWN, holds: holdsOf(values) };
  }
  return { text, holds: holdsOf(values) };
}

/** Fills `%s` and `{}` in order. */
export function formatted(template: Value, args: readonly Value[]): Value {
  const pieces = template.text.slice(0, MAX_JOINED).split(/%[sdvq]|\{\w*\}/);
  const values = pieces.flatMap((text, at) => [...(at > 0 ? [args[at - 1] ?? unknown()] : []), { text, holds: 0 }]);
  return { text: joined(values).text, holds: holdsOf([template, ...args]) };
}

export function environmentVariable(name: string): Value {
  if (name === 'HOME') return { text: '~', holds: 0 };
  return unknown(/token|secret|passw|credential|(?:api|access|private)_?key|_key$/i.test(name) ? SECRET : 0);
}
