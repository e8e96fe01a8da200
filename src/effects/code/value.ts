import { isSecretName, SECRET as SECRET_MARK, UNKNOWN } from '../unknown.js';

/** What a value may hold: the whole environment, a secret variable, or text that was read, decoded or downloaded. */
export const ENVIRONMENT = 1;
export const SECRET = 2;
export const HIDDEN = 4;

const MAX_JOINED = 8192;
const MAX_PATH = 200;
const MAX_MEMBERS = 500;
const THE_ENVIRONMENT = /^(?:(?:os\.)?environb?|(?:process|Bun|Deno)\.env|\$_ENV|\$_SERVER)$/;
const EVERYWHERE = /^(?:globalThis|global|window|builtins|__builtins__)\./;
const OWN_PROGRAM = new Map([
  ['process.execPath', 'node'],
  ['sys.executable', 'python3'],
]);

export interface Value {
  text: string;
  holds: number;
  /** The dotted name that it came from, such as `requests.Session`. */
  origin?: string;
  /** The members of a list or mapping. */
  items?: Value[];
  /** Its name as a member or keyword argument. */
  key?: string;
  /** What it is instead if a branch went the other way. */
  other?: Value;
  /** For a request that is made and not yet sent: its place among those. */
  request?: number;
  /** Set for a function or class that the code defines. */
  run?: (args: readonly Value[]) => Value;
}

export interface Call {
  /** Dotted, as in `os.path.join`. */
  path: string;
  receiver: Value;
  args: Value[];
}

export const holdsOf = (values: readonly Value[]): number => values.reduce((all, { holds }) => all | holds, 0);
export const unknown = (holds = 0): Value => ({ text: UNKNOWN, holds });
export const known = (text: string): Value => ({ text, holds: text.includes(SECRET_MARK) ? SECRET : 0 });
/** Going through it gives the names of its variables, without their values. */
export const isEnvironment = ({ origin }: Value): boolean => THE_ENVIRONMENT.test(origin ?? '');
export const isKnown = ({ text }: Value): boolean => /[^\p{Cc}/]/u.test(text) || text === '/';

/** Bounded, since a few lines can double a string many times. */
export function joined(values: readonly Value[], separator = ''): Value {
  if (values.length === 1 && values[0]) return values[0];
  let text = '';
  for (const [at, value] of values.entries()) {
    text += (at > 0 ? separator : '') + value.text.slice(0, MAX_JOINED);
    if (text.length >= MAX_JOINED) return { text: text.slice(0, MAX_JOINED) + UNKNOWN, holds: holdsOf(values) };
  }
  const other = values.some((value) => value.other)
    ? joined(
        values.map((value) => value.other ?? value),
        separator,
      )
    : undefined;
  return { text, holds: holdsOf(values), other };
}

/** Fills `%s` and `{}` in order. */
export function formatted(template: Value, args: readonly Value[]): Value {
  const pieces = template.text.slice(0, MAX_JOINED).split(/%[sdvq]|\{\w*\}/);
  const values = pieces.flatMap((text, at) => [...(at > 0 ? [args[at - 1] ?? unknown()] : []), { text, holds: 0 }]);
  return { text: joined(values).text, holds: holdsOf([template, ...args]) };
}

export function environmentVariable(name: string): Value {
  if (name === 'HOME') return { text: '~', holds: 0 };
  if (!isKnown(known(name))) return unknown(ENVIRONMENT);
  return unknown(isSecretName(name.toUpperCase()) ? SECRET : 0);
}

/** Something that the code uses and does not define. */
export function named(path: string, holds = 0): Value {
  const origin = path.replace(EVERYWHERE, '').slice(-MAX_PATH);
  const own = THE_ENVIRONMENT.test(origin) ? ENVIRONMENT : /^(?:sys|process)\.stdin$/.test(origin) ? HIDDEN : holds;
  return { text: OWN_PROGRAM.get(origin) ?? UNKNOWN, holds: own, origin };
}

export function memberOf(value: Value, key: string, isCalled = false): Value {
  if (THE_ENVIRONMENT.test(value.origin ?? '') && !isCalled) return environmentVariable(key);
  const items = value.items?.slice(0, MAX_MEMBERS);
  const member = /^\d+$/.test(key)
    ? items?.[Number(key)]
    : items?.findLast((item) => item.key?.replace(/^\./, '') === key);
  if (member) return member;
  if (key === 'length' || key === 'default') return key === 'length' ? unknown() : value;
  return named(`${value.origin ?? ''}.${key.slice(0, 40)}`, value.holds);
}

/** Keeps the latest few alternatives, and what all of them hold. */
export function either(value: Value, other: Value): Value {
  const last = other.other && { ...other.other, other: undefined };
  const isSame = value.text === other.text && !value.items && !other.items;
  return { ...value, holds: value.holds | other.holds, other: isSame ? last : { ...other, other: last } };
}

export function combine(left: Value, operator: string, right: Value): Value {
  const holds = left.holds | right.holds;
  if (operator === '+' && (left.items || right.items))
    return { ...unknown(holds), items: [...(left.items ?? [left]), ...(right.items ?? [right])].slice(0, 1001) };
  if (operator === '+' || operator === '.') return joined([left, right]);
  if (operator === '/') return joined([left, right], '/');
  if (operator === '%' && isKnown(left)) return formatted(left, right.items ?? [right]);
  if (['||', '??', 'or'].includes(operator))
    return { ...(isKnown(left) || !(isKnown(right) || right.origin || right.items) ? left : right), holds };
  if (operator === '&&' || operator === 'and') return right;
  // A test of membership or equality gives away none of what it looks at.
  return unknown(/^(?:[=!]=+|in|is|not)$/.test(operator) ? 0 : holds);
}
