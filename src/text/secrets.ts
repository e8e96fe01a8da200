import { REDACTED } from './placeholders.js';
import type { Secret } from './secretlint.js';
import { replaceSpans } from './span.js';
import { findTokens } from './tokens.js';

/** A value stops at white space, quotes and shell syntax, so that none of them is ever hidden. */
const VALUE = String.raw`[^\s"'\x60$;&|<>(){}\[\]\\,]`;
const QUOTE = String.raw`(?:\\?["'])?`;
const SECRET_NAME =
  '(?:secret|token|_key(?==["\']?[\\w+/-]{24})|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|(?:api|access|secret|private|signing|encryption|auth|master)[_-]?key)';

const ARGUMENTS = String.raw`\b[^\n;&|]{0,200}?`;
/** Programs whose one-letter option is a password. In most others that letter is a port or a path. */
const SHORT_OPTIONS = [
  String.raw`\b(?:mysql|mariadb)[a-z-]{0,8}${ARGUMENTS} -p(?!\d+\b)`,
  String.raw`\b(?:login|mongo[a-z]{0,8}|sqlcmd|ipmitool)${ARGUMENTS} -p {1,4}`,
  String.raw`\bsshpass -p ?`,
  String.raw`\b(?:redis|valkey)-cli${ARGUMENTS} -a {1,4}`,
];

interface Shape {
  kind: string;
  /** Ends with the group `value`. */
  pattern: RegExp;
  accepts(value: string, lead: string, next: string): boolean;
}

const PLACEHOLDER =
  /^(?:x+|\*+|\.+|%\w+%?|(?:my|the|a|some)?[_-]?(?:pass(?:word|wd)?|secret|token|api[_-]?key)|true|false|null|none|undefined|string|required|optional)$|^your|example|placeholder|change[_-]?me|redacted|dummy|xxxx|\*\*\*|\.\.\.|[_-]here$/i;
const HOST_OR_FILE =
  /^(?:[^@]*@)?(?:localhost|(?:[\w-]+\.)+(?:[a-z]{1,18}|[A-Z]{2,18}|xn--[\w-]+)\.?|\d+(?:\.\d+){3})(?::.*)?$/;

function shareOf(value: string, pattern: RegExp): number {
  return (value.match(pattern)?.length ?? 0) / value.length;
}

/** Base64 has slashes too, but no dots, and far more capitals than a path. */
function isPath(value: string): boolean {
  if (/^(?:~|\.\.?$)/.test(value)) return true;
  return value.includes('/') && !(/^[\w+/=-]{16,}$/.test(value) && shareOf(value, /[A-Z]/g) >= 0.18);
}

function mayHide(value: string): boolean {
  return !PLACEHOLDER.test(value) && !isPath(value) && !HOST_OR_FILE.test(value) && !/^[-@*]/.test(value);
}

function looksGenerated(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** Tells `PASSWORD=literal` and `password: "literal"` from code that passes a variable or calls a function. */
function isLiteral(value: string, lead: string, next: string): boolean {
  if (value.length < 6 || /^[([]/.test(next) || /^[A-Z]+(?:_[A-Z0-9]+)+$/.test(value) || /^[=:]/.test(value))
    return false;
  const isQuoted = /["']$/.test(lead);
  if (/^[A-Z_]+=["']?$/.test(lead)) return isQuoted ? next !== ' ' || /PASS/.test(lead) : !/^[,)]/.test(next);
  if (isQuoted) return looksGenerated(value) || (/pass/i.test(lead) ? !/^\s/.test(next) : value.length >= 24);
  const isIdentifier = /^[a-z_.]+\d{0,3}[a-z_.]{0,32}$/i.test(value) && /^[,);]/.test(next);
  return looksGenerated(value) && !isIdentifier;
}

function shape(kind: string, lead: string, value: string, accepts: Shape['accepts']): Shape {
  return { kind, pattern: new RegExp(`${lead}(?<value>${value})`, 'gi'), accepts };
}

let shapes: Shape[] | undefined;

function buildShapes(): Shape[] {
  const value = `${VALUE}{1,4096}`;
  const always = (): boolean => true;
  return [
    shape('url-password', String.raw`://[\w.%+~-]{0,128}:`, `(?:(?![/?#])${VALUE}){1,256}(?=@)`, always),
    shape(
      'authorization',
      `authorization${QUOTE} ?[:=] ?${QUOTE}(?:basic|bearer|token|bot) {1,4}`,
      value,
      (found) => found.length >= 8,
    ),
    shape(
      'authorization',
      String.raw`(?:(?:\b|\\[nrt])bearer {1,4}|authorization${QUOTE}: ?${QUOTE})`,
      value,
      (found) => found.length >= 16 && looksGenerated(found),
    ),
    shape(
      'password-flag',
      `--(?:[a-z]{1,16}-){0,2}(?:password|passphrase|token|secret|api-key)(?:=| {1,4})${QUOTE}`,
      value,
      (found, lead, next) =>
        next !== '<' && (/[="']$/.test(lead) || (/[^a-z]/.test(found.slice(1)) && found.length >= 6)),
    ),
    shape(
      'password-flag',
      String.raw`\s(?:-u|--user)[ =]${QUOTE}[\w.@-]{1,64}:`,
      value,
      (found) => found.length >= 6 && looksGenerated(found),
    ),
    shape('password-flag', `(?:${SHORT_OPTIONS.join('|')})${QUOTE}`, value, (found) => found.length >= 6),
    shape('assignment', String.raw`\sset {1,4}[\w.-]{0,64}?${SECRET_NAME} {1,4}${QUOTE}`, value, looksGenerated),
    shape('assignment', String.raw`${SECRET_NAME}${QUOTE}[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}${QUOTE}`, value, isLiteral),
  ];
}

function findByShape(text: string): Secret[] {
  shapes ??= buildShapes();
  const found: Secret[] = [];
  for (const { kind, pattern, accepts } of shapes) {
    for (const match of text.matchAll(pattern)) {
      const value = match.groups?.value ?? '';
      const end = match.index + match[0].length;
      const lead = match[0].slice(0, -value.length);
      if (accepts(value, lead, text.charAt(end)) && mayHide(value))
        found.push({ start: end - value.length, end, kind });
    }
  }
  return found;
}

/** Only the base64 lines of a key: whatever else stands between BEGIN and END stays in view. */
function findPrivateKeys(text: string): Secret[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const found: Secret[] = [];
  let isInside = false;
  for (const match of text.matchAll(/-----(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY|\\[nr]|([A-Za-z0-9+/]+={0,2})/g)) {
    const [whole, marker, run] = match;
    if (marker) isInside = marker === 'BEGIN';
    if (!isInside || !run) continue;
    const end = match.index + whole.length;
    const last = found.at(-1);
    const follows = last && match.index - last.end <= 16 && /^(?:\s|\\[nr])+$/.test(text.slice(last.end, match.index));
    const isLastLine = follows && run.length % 4 === 0 && /^.+[A-Z]|=$/.test(run) && !run.startsWith('/');
    if (run.length >= 40 ? isPath(run) : !isLastLine || (run.length >= 16 && isPath(run))) continue;
    if (follows) last.end = end;
    else found.push({ start: match.index, end, kind: 'private-key' });
  }
  return found;
}

/** The secrets in a text, in order and without overlaps. A span never holds a host, a path or shell syntax. */
export function findSecrets(text: string): Secret[] {
  const tokens = findTokens(text).filter(({ start, end }) => !isPath(text.slice(start, end)));
  const result: Secret[] = [];
  for (const secret of [...tokens, ...findPrivateKeys(text), ...findByShape(text)].sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else result.push(secret);
  }
  return result;
}

export function redact(text: string): string {
  return replaceSpans(text, findSecrets(text), () => REDACTED);
}

/** Looks at a wider window before cutting, so that a cut at either end cannot leave a secret unrecognised. */
export function redactedStart(text: string, chars: number, from = 0): string {
  const lead = Math.min(from, 2048);
  const window = text.slice(from - lead, from + 8192);
  const secrets = findSecrets(window)
    .filter(({ end }) => end > lead)
    .map(({ start, end }) => ({ start: Math.max(0, start - lead), end: end - lead }));
  return replaceSpans(window.slice(lead), secrets, () => REDACTED)
    .slice(0, chars)
    .trimEnd()
    .toWellFormed();
}
