import type { Language } from '../programs.js';

export type Token =
  | { type: 'name' | 'string' | 'mark'; text: string }
  /** `text` is the opening bracket, `"` for the pieces of an interpolated string, or a backtick for one that is run. */
  | { type: 'group'; text: string; tokens: Token[] };

interface Cursor {
  readonly text: string;
  readonly language: Language;
  at: number;
  isTooDeep: boolean;
}

const MAX_DEPTH = 150;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };
const NAME = /[$@]?[\w$]+/y;
const MARK = /=>|->|::|:=|\?\.|\|\||\?\?|&&|[=!<>+.]=+|=~|[\s\S]/y;
const QUOTE = /([rbfu]{0,2})("""|'''|["'`])/iy;
const WORD_QUOTE = /(?:q[qxw]?|%[qQxw])([({[/|!])/y;
const HEREDOC = /<<[<~-]?(["']?)([A-Z_]+)\1([^\n]{0,200})\n/y;
const REGEX = /\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,100}\]){1,300}\//y;
/** Perl's `s/a/b/`, unless its replacement is code. */
const SUBSTITUTION = /(?:s|tr|y)([/|#!,])(?:(?:(?!\1)[^\\]|\\[\s\S]){0,2000}\1){2}[a-df-z]*(?![a-z])/y;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|([0-7]{3})|([\s\S]))/iy;
const HASH_COMMENT = /#[^\n]*/y;
const SLASH_COMMENT = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y;
const VARIABLE = /\$[a-z_]\w*(?:\{\w+\})?/iy;

function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = cursor.at;
  const match = pattern.exec(cursor.text);
  if (match) cursor.at = pattern.lastIndex;
  return match;
}

/** `opener` starts code inside the string: `${`, `#{` or `{`; `$` starts a variable. */
function readString(cursor: Cursor, closer: string, opener: string, isRaw: boolean, depth: number): Token[] {
  const { text, language } = cursor;
  const endsWithLine = /^["']$/.test(closer) && !['ruby', 'perl', 'php'].includes(language);
  const pieces: Token[] = [];
  let literal = '';
  const insert = (tokens: Token[]): void => {
    pieces.push({ type: 'string', text: literal }, { type: 'group', text: '(', tokens });
    literal = '';
  };
  while (cursor.at < text.length && !text.startsWith(closer, cursor.at)) {
    const character = text.charAt(cursor.at);
    if (character === '\n' && endsWithLine) break;
    const escaped = character === '\\' && !(language === 'go' && closer === '`') && take(cursor, ESCAPE);
    const variable = !escaped && opener === '$' && character === '$' && take(cursor, VARIABLE);
    if (escaped) {
      const [whole, byte, unit, octal, other = ''] = escaped;
      if (isRaw) literal += whole;
      else if (other) literal += ESCAPES[other] ?? other;
      else literal += String.fromCharCode(Number.parseInt(byte ?? unit ?? octal ?? '', octal ? 8 : 16));
    } else if (variable) insert(tokensOf(variable[0], language) ?? []);
    else if (opener === '{' && text.startsWith('{{', cursor.at)) {
      literal += '{';
      cursor.at += 2;
    } else if (opener.endsWith('{') && text.startsWith(opener, cursor.at)) {
      cursor.at += opener.length;
      insert(readTokens(cursor, '}', depth + 1, true));
    } else literal += text[cursor.at++];
  }
  if (text.startsWith(closer, cursor.at)) cursor.at += closer.length;
  return [...pieces, { type: 'string', text: literal }];
}

function readQuoted(cursor: Cursor, depth: number): Token | undefined {
  const { language } = cursor;
  const isShellLike = ['ruby', 'perl', 'php'].includes(language);
  const opener = language === 'ruby' ? '#{' : '$';
  const group = (text: string, tokens: Token[]): Token => ({ type: 'group', text, tokens });
  const heredoc = isShellLike && take(cursor, HEREDOC);
  if (heredoc) {
    const rest = tokensOf((heredoc[3] ?? '').replaceAll('<<', ''), language) ?? [];
    const pieces = readString(cursor, heredoc[2] ?? '', heredoc[1] === "'" ? '' : opener, false, depth);
    return group('(', [group('"', pieces), ...rest]);
  }
  const worded = (language === 'perl' || language === 'ruby') && take(cursor, WORD_QUOTE);
  if (worded) {
    const pieces = readString(cursor, CLOSERS[worded[1] ?? ''] ?? worded[1] ?? '', opener, false, depth);
    return group(worded[0].includes('x') ? '`' : '"', pieces);
  }
  const [, prefix = '', quote] = take(cursor, QUOTE) ?? [];
  if (!quote) return undefined;
  if (isShellLike) {
    const isPlain = quote.startsWith("'");
    return group(quote === '`' ? '`' : '"', readString(cursor, quote, isPlain ? '' : opener, isPlain, depth));
  }
  const inner = /f/i.test(prefix) ? '{' : quote === '`' && language !== 'go' ? '${' : '';
  return group('"', readString(cursor, quote, inner, /r/i.test(prefix), depth));
}

function readTokens(cursor: Cursor, closer: string, depth: number, isInString = false): Token[] {
  const { text, language } = cursor;
  const hasHash = !isInString && language !== 'javascript' && language !== 'go';
  const hasSlash = !['python', 'ruby', 'perl'].includes(language);
  const hasRegex = ['javascript', 'ruby', 'perl'].includes(language);
  const tokens: Token[] = [];
  cursor.isTooDeep ||= depth > MAX_DEPTH;
  while (cursor.at < text.length && !cursor.isTooDeep) {
    const character = text.charAt(cursor.at);
    if (character === closer) {
      cursor.at++;
      break;
    }
    const joinsLines = character === '\n' && (text[cursor.at - 1] === '\\' || closer === ')' || closer === ']');
    if (joinsLines || ' \t\\\ufeff'.includes(character)) {
      cursor.at++;
      continue;
    }
    if (hasHash && character === '#' && text[cursor.at - 1] !== '$' && take(cursor, HASH_COMMENT)) continue;
    if (character === '/') {
      if (hasSlash && take(cursor, SLASH_COMMENT)) continue;
      const last = tokens.at(-1);
      const expectsValue = !last || last.type === 'mark' || /^(?:return|if|unless|split|m|s)$/.test(last.text);
      if (hasRegex && expectsValue && take(cursor, REGEX)) {
        tokens.push({ type: 'name', text: '0' });
        continue;
      }
    }
    if (language === 'perl' && take(cursor, SUBSTITUTION)) continue;
    const quoted = readQuoted(cursor, depth);
    const name = quoted ? undefined : take(cursor, NAME)?.[0];
    if (quoted) tokens.push(quoted);
    else if (name) tokens.push({ type: 'name', text: name });
    else if ('([{'.includes(character)) {
      cursor.at++;
      tokens.push({ type: 'group', text: character, tokens: readTokens(cursor, CLOSERS[character] ?? '', depth + 1) });
    } else tokens.push({ type: 'mark', text: take(cursor, MARK)?.[0] ?? '' });
  }
  return tokens;
}

/** Code as nested tokens, without its comments. Undefined if it nests more deeply than real code does. */
export function tokensOf(text: string, language: Language): Token[] | undefined {
  const cursor: Cursor = { text: text.replace(/\r\n?/g, '\n'), language, at: 0, isTooDeep: false };
  const tokens = readTokens(cursor, '', 0);
  return cursor.isTooDeep ? undefined : tokens;
}
