import type { Language } from '../programs.js';
import type { Token } from './tokens.js';
import {
  type Call,
  ENVIRONMENT,
  environmentVariable,
  formatted,
  holdsOf,
  isKnown,
  joined,
  unknown,
  type Value,
} from './value.js';

export interface Scope {
  language: Language;
  variables: Map<string, Value>;
  /** Told of each call, innermost first; gives its result. */
  call(call: Call): Value;
  /** Told of each value that is given a name. */
  note(value: Value): void;
}

const THE_ENVIRONMENT = /^(?:(?:os\.)?environb?|(?:process|Bun|Deno)\.env|\$?ENV|\$_ENV)$/;
const KEYWORD = /^(?:await|new|return|const|let|var|my|our|with|yield|async|export|void)$/;
const BARE_CALL =
  /^(?:system|exec|spawn|open|unlink|print|puts|pp?|say|echo|eval|require|rm_rf|rm_r|rmtree|read|write|get|post)$/;
const MAX_PATH = 200;
const MAX_BARE_CALL = 300;

const isMark = (token: Token | undefined, ...texts: string[]): boolean =>
  token?.type === 'mark' && texts.includes(token.text);
const joinsWithDot = ({ language }: Scope): boolean => language === 'perl' || language === 'php';

function split(tokens: Token[], isSeparator: (token: Token, at: number) => boolean): Token[][] {
  const parts: Token[][] = [[]];
  for (const [at, token] of tokens.entries()) {
    if (isSeparator(token, at)) parts.push([]);
    else if (!isMark(token, '\n')) parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

function primary(token: Token, scope: Scope): Value {
  if (token.type === 'string') return { text: token.text, holds: 0 };
  if (token.type !== 'group') return scope.variables.get(token.text) ?? named(token.text, 0);
  if (token.text === '"' || token.text === '`') {
    const text = joined(token.tokens.map((piece) => primary(piece, scope)));
    return token.text === '"' ? text : scope.call({ path: 'system', receiver: unknown(), args: [text] });
  }
  const items = evaluate(token.tokens, scope);
  if (token.text === '[') for (const item of items) scope.note(item);
  return token.text === '(' && items.length === 1 && items[0] ? items[0] : { ...unknown(holdsOf(items)), items };
}

function named(origin: string, holds: number): Value {
  return { ...unknown(THE_ENVIRONMENT.test(origin) ? ENVIRONMENT : holds), origin: origin.slice(-MAX_PATH) };
}

/** A value with the members, calls and subscripts that follow it, and where they end. */
function chain(tokens: Token[], first: Token, from: number, scope: Scope): [Value, number] {
  let value = primary(first, scope);
  let receiver = unknown();
  let at = from + 1;
  for (let token = tokens[at]; token; token = tokens[at]) {
    const next = tokens[at + 1];
    const isEnvironment = THE_ENVIRONMENT.test(value.origin ?? '');
    if (isMark(token, joinsWithDot(scope) ? '->' : '.', '?.', '::') && next?.type === 'name') {
      receiver = value;
      const path = `${value.origin ?? ''}.${next.text}`.slice(-MAX_PATH);
      const isCalled = tokens[at + 2]?.text === '(';
      const member = value.items?.slice(0, 100).find(({ key }) => key === next.text);
      if (isEnvironment && !isCalled && !/^(?:to_\w+|each\w*|inspect|map)$/.test(next.text))
        value = environmentVariable(next.text);
      else if (scope.language === 'ruby' && !isCalled && /^[a-z]/.test(next.text))
        value = scope.call({ path, receiver, args: [] });
      else value = member && !isCalled ? member : named(path, value.holds);
      at += 2;
    } else if (token.type === 'group' && token.text === '(') {
      value = scope.call({ path: value.origin ?? '', receiver, args: evaluate(token.tokens, scope) });
      at++;
    } else if (token.type === 'group' && (token.text === '[' || (token.text === '{' && isEnvironment))) {
      const [index = unknown()] = evaluate(token.tokens, scope);
      receiver = value;
      value = isEnvironment
        ? environmentVariable(index.origin ?? index.text)
        : named(`${value.origin ?? ''}.${index.text.slice(0, 40)}`, value.holds);
      // Perl's `$ENV{$_}` is a loop over all of them.
      if (isEnvironment && index.origin === '$_') value = unknown(ENVIRONMENT);
      at++;
    } else break;
  }
  return [value, at];
}

function combine(left: Value, operator: string, right: Value): Value {
  if (operator === '+' || operator === '.' || (operator === '' && isKnown(left) && isKnown(right)))
    return joined([left, right]);
  if (operator === '/') return joined([left, right], '/');
  if (operator === '%' && isKnown(left)) return formatted(left, right.items ?? [right]);
  const holds = left.holds | right.holds;
  if (['||', '??', 'or'].includes(operator)) return { ...(isKnown(left) ? left : right), holds };
  // A test of membership or equality gives away none of what it looks at.
  return unknown(/^(?:[=!]=+|in)$/.test(operator) ? holds & ~ENVIRONMENT : holds);
}

function expression(tokens: Token[], scope: Scope): Value {
  let result: Value | undefined;
  let operator = '';
  let isLoop = false;
  for (let at = 0, token = tokens[0]; token; token = tokens[at]) {
    const word = token.type === 'name' ? token.text : '';
    isLoop ||= word === 'for';
    if (token.type === 'mark' || word === 'or' || word === 'in') operator = isLoop && word === 'in' ? 'of' : token.text;
    else if (word === 'as' && result) {
      scope.variables.set(tokens[++at]?.text ?? '', result);
    } else if (!KEYWORD.test(word)) {
      const [value, end] = chain(tokens, token, at, scope);
      result = result && result.origin !== 'import' ? combine(result, operator, value) : value;
      operator = '';
      at = end - 1;
    }
    at++;
  }
  return result ?? unknown();
}

function member(tokens: Token[], scope: Scope, isArgument: boolean): Value {
  const equals = tokens.findIndex((token) => isMark(token, '=', ':='));
  const at = equals < 0 && isMark(tokens[1], ':', '=>') ? 1 : equals;
  const [first] = tokens;
  if (at < 0 || !first) {
    const value = expression(tokens, scope);
    return tokens.length === 1 && first?.type === 'name'
      ? { ...value, key: `.${first.text}` }
      : { ...value, key: undefined };
  }
  const target = tokens.slice(0, at);
  const left = expression(target, scope);
  const value = expression(tokens.slice(at + 1), scope);
  const name = isMark(target.at(-2), ':') && target.length < 5 ? target.at(-3) : target.at(-1);
  if (equals >= 0 && !isArgument && name?.type === 'name') scope.variables.set(name.text, value);
  if (equals >= 0 && name?.type === 'group' && name.text === '{')
    for (const { text } of name.tokens)
      if (/^\w/.test(text)) scope.variables.set(text, named(`${value.origin}.${text}`, 0));
  scope.note(value);
  return { ...value, key: name?.type === 'name' ? name.text : left.text };
}

/** Gives `system "ls"` the brackets that Ruby, Perl and PHP let it go without. */
function bracketed(tokens: Token[]): Token[] {
  const at = tokens.findIndex((token, index) => {
    const next = tokens[index + 1];
    return (
      token.type === 'name' &&
      BARE_CALL.test(token.text) &&
      next &&
      (isMark(next, '%') || (next.type !== 'mark' && next.text !== '('))
    );
  });
  if (at < 0 || tokens.length > MAX_BARE_CALL) return tokens;
  return [...tokens.slice(0, at + 1), { type: 'group', text: '(', tokens: tokens.slice(at + 1) }];
}

function noteImports(tokens: Token[], scope: Scope): void {
  const at = tokens.findIndex(({ text }) => text === 'import');
  const module = tokens
    .slice(1, at)
    .map(({ text }) => text)
    .join('');
  const names = tokens.slice(at + 1).flatMap((token) => (token.type === 'group' ? token.tokens : token));
  for (const [name, , alias] of split(names, (token) => isMark(token, ',')))
    if (name) scope.variables.set((alias ?? name).text, named(`${module}.${name.text}`, 0));
}

/** Follows the code once, from top to bottom, and gives the value of each statement or list member. */
export function evaluate(tokens: Token[], scope: Scope, isNested = true): Value[] {
  const endsStatement = (token: Token, at: number): boolean =>
    isMark(token, ';') ||
    (isMark(token, '\n') &&
      !isMark(tokens[at - 1], '+', '=', ':=', ',', '||', '??', '.') &&
      !isMark(tokens[at + 1], '.', '+', '?.'));
  const isPython = scope.language === 'python';
  return split(tokens, endsStatement).flatMap((statement) => {
    if (isPython && statement[0]?.text === 'from') {
      noteImports(statement, scope);
      return [];
    }
    const hasBareCalls = ['ruby', 'perl', 'php'].includes(scope.language);
    const parts = split(hasBareCalls ? bracketed(statement) : statement, (token) => isMark(token, ','));
    const values = parts.map((part) => member(part, scope, isPython && isNested));
    // Go's `response, err := …` gives its result to the first name.
    const [only, ...others] = parts[0] ?? [];
    const assigned = values[1];
    if (
      scope.language === 'go' &&
      only?.type === 'name' &&
      others.length === 0 &&
      /^(?:err|_)$/.test(assigned?.key ?? '') &&
      assigned
    )
      scope.variables.set(only.text, assigned);
    return values;
  });
}
