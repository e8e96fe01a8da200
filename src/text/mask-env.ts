import { MASKED } from './placeholders.js';

const ASSIGNMENT = /^(\s{0,16}(?:export\s{1,8})?([A-Za-z_][\w.-]{0,79})[ \t]{0,40}=[ \t]{0,8})(.*)$/s;
const BOOLEAN = /^(?:true|false|yes|no|on|off|[01]|)$/i;
const SMALL_NUMBER = /^-?\d{1,5}(?:\.\d{1,2})?$/;
/** With no login and no query, and a path of short words at most. */
const LOOPBACK =
  /^(?:[a-z+]{2,16}:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|::1)(?::\d{1,5})?(?:\/(?:[a-z]{1,10}|v?\d)){0,2}\/?$/;
const SECRET_NAME = /pass|pwd|secret|(?:^|_)(?:pin|cvv|otp|code|key|token|salt)$/i;
/** The last line of a block of base64 also ends in `=`. */
const PLAIN_NAME = /^(?:[A-Z]+|[a-z]+|[A-Z\d]*_[A-Z\d_]*|[a-z\d]*[_.][a-z\d_.]*)$/;

function isHarmless(name: string, value: string): boolean {
  return BOOLEAN.test(value) || (!SECRET_NAME.test(name) && (SMALL_NUMBER.test(value) || LOOPBACK.test(value)));
}

/** Which quote is still open at the end of a line, given the one that was open at its start. */
function quoteAfter(text: string, open: string | undefined): string | undefined {
  let quote = open;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '\\') at++;
    else if (char === quote) quote = undefined;
    else if (!quote && char === '#' && /\s/.test(text.charAt(at - 1))) break;
    else if (!quote && /["'`]/.test(char)) quote = char;
  }
  return quote;
}

function maskedAssignment(start: string, name: string, rest: string): string {
  const comment = rest.search(/\s#/);
  const value = (comment < 0 ? rest : rest.slice(0, comment)).trim();
  if (/^=*$/.test(value) && !PLAIN_NAME.test(name)) return MASKED;
  if (!isHarmless(name, value.replace(/^(["'])(.*)\1$/, '$2'))) return start + MASKED;
  return start + value + (comment < 0 ? '' : ` # ${MASKED}`);
}

/** A `.env` file, line for line, with only its names, booleans, small numbers and loopback addresses left. */
export function maskEnv(text: string): string {
  let quote: string | undefined;
  let isInBlock = false;
  let isContinued = false;
  const mask = (line: string): string => {
    const isInValue = quote !== undefined || isInBlock || isContinued;
    if (line.trim() === '') return '';
    if (!isInValue && line.trimStart().startsWith('#')) return `# ${MASKED}`;
    const [, start, name = '', rest = line] = (isInValue ? undefined : ASSIGNMENT.exec(line)) ?? [];
    quote = quoteAfter(rest, quote);
    isInBlock = (isInBlock || line.includes('-----BEGIN')) && !line.includes('-----END');
    isContinued = line.endsWith('\\');
    return start === undefined ? MASKED : maskedAssignment(start, name, rest);
  };
  return text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map(mask)
    .join('\n');
}
