import type { Clue } from '../clue.js';

const UNRESOLVED: Clue = { kind: 'unresolved' };
const STANDARD_STREAM = /^(?:\/dev\/(?:stdout|stderr|stdin|null)|-)$/;
const AWK_TOKEN = /"(?:[^"\\\n]|\\[\s\S])*"|#[^\n]*|\\\n|[\w.]+|\|[|&]|>[>=]|\+\+|--|[^ \t\r]/y;

function aboutFile(kind: 'read' | 'write', value: string): Clue[] {
  return STANDARD_STREAM.test(value) ? [] : [{ kind, value }];
}

/** Where the text after the closing delimiter starts, or -1. In a pattern, brackets hide the delimiter. */
function pastDelimiter(script: string, from: number, delimiter: string, isPattern: boolean): number {
  let bracket = -1;
  for (let at = from; at < script.length; at++) {
    const character = script[at];
    if (bracket >= 0) {
      const named = character === '[' && /^\[:\w+:\]/.exec(script.slice(at, at + 12));
      if (named) at += named[0].length - 1;
      else if (character === ']' && at > bracket) bracket = -1;
    } else if (character === delimiter) return at + 1;
    else if (character === '\\') at++;
    else if (character === '[' && isPattern) bracket = at + (script[at + 1] === '^' ? 2 : 1);
  }
  return -1;
}

/** What a sed script does besides editing its input. One that cannot be read to its end is `unresolved`. */
export function cluesInSed(script: string): Clue[] {
  const clues: Clue[] = [];
  let at = 0;
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? '';
    at += text.length;
    return text;
  };
  const restOfLine = (): string => take(/[^\n]*/y).trim();
  while (at >= 0) {
    // Unknown text is taken for an address only where a command that we can see follows it.
    take(/(?:[\s;{}!,\d$~+IM]|\p{Cc}+(?=[,+\d]|[pdq](?:[;}\s]|$)))*/uy);
    const command = script[at++];
    if (command === undefined) return clues;
    if (command === '/') at = pastDelimiter(script, at, '/', true);
    else if (command === '\\') at = pastDelimiter(script, at + 1, script.charAt(at), true);
    else if (command === 's' || command === 'y') {
      const delimiter = script.charAt(at);
      at = pastDelimiter(script, at + 1, delimiter, command === 's');
      if (at >= 0) at = pastDelimiter(script, at, delimiter, false);
      // A `w` flag is read as the command of that name.
      if (at >= 0 && take(/[gpiImMe\d \t]*/y).includes('e')) clues.push(UNRESOLVED);
    } else if ('wWrR'.includes(command)) clues.push(...aboutFile(/w/i.test(command) ? 'write' : 'read', restOfLine()));
    else if (command === 'e') {
      const value = restOfLine();
      clues.push(value ? { kind: 'shell', value } : UNRESOLVED);
    } else if ('aic'.includes(command)) take(/(?:[^\\\n]|\\[\s\S]?)*/y);
    else if (command === '#') restOfLine();
    else if (':btTv'.includes(command)) take(/[ \t]*[^\s;]*/y);
    else if (!'pPdDnNgGhHxlqQzF='.includes(command)) break;
  }
  return [...clues, UNRESOLVED];
}

function awkTokens(script: string): string[] | undefined {
  const tokens: string[] = [];
  const brackets: boolean[] = [];
  let endsCondition = false;
  for (let at = 0; at < script.length; ) {
    AWK_TOKEN.lastIndex = at;
    const token = AWK_TOKEN.exec(script)?.[0];
    at += token?.length ?? 1;
    if (token === undefined || token.startsWith('#') || token === '\\\n') continue;
    if (token === '"') return undefined;
    const last = tokens.at(-1) ?? '';
    const followsValue =
      !endsCondition && /^(?:[\w.")\]]|\+\+|--)/.test(last) && !/^(?:printf?|return|case|else|do)$/.test(last);
    if (token === '(') brackets.push(/^(?:if|while|for)$/.test(last));
    endsCondition = token === ')' && brackets.pop() === true;
    if (token === '/' && !followsValue) {
      at = pastDelimiter(script, at, '/', true);
      if (at < 0) return undefined;
      tokens.push('0');
    } else tokens.push(token);
  }
  return tokens;
}

/** What an awk program does besides reading its input and printing. A target that it computes is `unresolved`. */
export function cluesInAwk(script: string): Clue[] {
  const tokens = awkTokens(script);
  if (!tokens) return [UNRESOLVED];
  const clues: Clue[] = [];
  const add = (kind: 'read' | 'write' | 'shell', at: number, neighbour: number): void => {
    const token = tokens[at] ?? '';
    const value = token.slice(1, -1).replaceAll('\\"', '"');
    const isWhole = token.startsWith('"') && !value.includes('\\') && /^[;{}()\n>]?$/.test(tokens[neighbour] ?? '');
    if (!isWhole || value.startsWith('/inet')) clues.push(UNRESOLVED);
    else clues.push(...(kind === 'shell' ? [{ kind, value }] : aboutFile(kind, value)));
  };
  let depth = 0;
  let printDepth: number | undefined;
  let getlineDepth: number | undefined;
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1];
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') {
      if (getlineDepth === depth--) getlineDepth = undefined;
    } else if (token === 'print' || token === 'printf') printDepth = depth;
    else if (token === 'getline') getlineDepth = depth;
    else if (token === ';' || token === '}' || (token === '\n' && !/^(?:[,&?:]|\|\|)$/.test(tokens[at - 1] ?? '')))
      [printDepth, getlineDepth] = [undefined, undefined];
    else if (token === 'system') add('shell', at + 2, at + 3);
    else if ((token === '|' || token === '|&') && next === 'getline') add('shell', at - 1, at - 2);
    else if (token === '|' || token === '|&') add('shell', at + 1, at + 2);
    else if ((token === '>' || token === '>>') && printDepth === depth) add('write', at + 1, at + 2);
    else if (token === '<' && getlineDepth === depth) add('read', at + 1, at + 2);
    else if (token === 'ENVIRON' && !(next === '[' && tokens[at + 2]?.startsWith('"')))
      clues.push({ kind: 'environment' });
    else if (token === '@' || token === 'SYMTAB' || (token === 'ARGV' && tokens[at + 4] === '='))
      clues.push(UNRESOLVED);
  }
  return clues;
}
