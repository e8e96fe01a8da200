import { hostOf } from '../effects/hosts.js';
import { isObject, type JsonObject, MAX_DEPTH } from '../text/json.js';
import { withoutPasted } from './pasted.js';

const MAX_WORD = 2048;

/** Endings that are seldom a file's or a property's. Any other needs a scheme, a user or `www.` before it. */
const ENDINGS =
  `com org net edu gov mil io dev ai co xyz biz me tv us uk de fr nl ru cn jp kr br au ca ch eu se dk fi es
  nz za ir ua tk ga cf gq gg ly app cloud tech site online club shop example invalid internal onion`
    .split(/\s+/)
    .join('|');
const BARE_HOST = new RegExp(
  `^(?:[a-z\\d-]+\\.)+(?:${ENDINGS})(?=$|[/:?#])|^www\\.|^\\d{1,3}(?:\\.\\d{1,3}){3}(?=$|[/:])`,
);
/** A cheap sign of an address; only the words around these are looked at. */
const SIGN = new RegExp(`://|[@#][\\w-]|\\.(?:${ENDINGS})(?![\\w(-])|www\\.|\\.\\d{1,3}\\.\\d{1,3}\\.\\d`, 'g');
const WORD_REST = /[^\s"'`<>()[\]{},;|*=]*/y;
const URL_REST = /[^\s"'`<>(){},;|*]*/y;
const WORD_BREAK = /[\s"'`<>()[\]{},;|*=]/;
const FORGE = /(?:^|\.)(?:git|github|gitlab|gitea|bitbucket|codeberg|githubusercontent)\./;
const REPOSITORY_FLAG = /(?:--repo[ =]|\bgh [a-z -]{1,40} -r |\bgh repo [a-z]+ )["']?([\w.-]+(?:\/[\w.-]+){1,2})/g;
const INSTALL =
  /\b(?:(?:npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|cargo|gem|go|composer|brew|apt|apt-get|conda|bundle) (?:install|add|i|get|require)((?: +[\w@=<>~^./:-]+){1,20})|(?:npx|bunx|uvx|dlx|install)((?: +-[\w-]+){0,4} +`?[\w@][\w@./-]*))/g;
const PROSE = /^(?:and|or|then|to|the|a|an|it|in|for|with|from|on|is|as|if|this|that|them|first|dependencies)$/;
const NUMBER =
  /\+\d[\d ().-]{6,20}\d|\b(?:\d{3}[ .-]\d{3}[ .-]\d{4}|\d{8,20}|[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?: [a-z\d]{4})(?: \d{4}){2,6}(?: \d{1,3})?))\b|\(\d{3}\) ?\d{3}-\d{4}/g;
const RECIPIENT_KEY =
  /(?:^|_)(?:to|cc|bcc|recipient|channel|url|uri|webhook|endpoint|host|hostname|domain|assignee|reviewer|account|iban|phone|email|address|addresse|attendee|participant|invitee|destination|payee|repo|repository|user|username|handle|chat|conversation)s?(?:_(?:ids?|names?|numbers?|full_name))?$/;

function addRepository(found: Set<string>, host: string | undefined, path: string): void {
  const [, owner, name] = /^(?:repos\/)?([\w.-]+)\/([\w.-]+)/.exec(path) ?? [];
  if (!owner || !name) return;
  const repository = `${owner}/${name.replace(/\.git$/, '')}`;
  if (host) found.add(`${host.replace(/^(?:www|api)\./, '')}/${repository}`);
  found.add(repository);
}

function addLocation(found: Set<string>, location: string): void {
  const host = hostOf(location);
  if (!host) return;
  found.add(host);
  if (!FORGE.test(host) && !/\.git$|^git@/.test(location)) return;
  addRepository(found, host, location.replace(/^(?:[a-z+]+:\/\/[^/]*\/|[^/:]*[/:])/, ''));
}

function addWord(found: Set<string>, typed: string): void {
  const word = typed.replace(/[.:!?\\\]]{1,8}$/, '').replace(/^(?:mailto|to|cc):/, '');
  const scheme = word.indexOf('://');
  if (scheme >= 0) addLocation(found, `https${word.slice(scheme)}`);
  else if (/^[#@][a-z][\w.-]*$/.test(word)) found.add(word);
  else if (/^[\w.+-]+@[\w-]+(?:\.[\w-]+)+:/.test(word) || BARE_HOST.test(word)) addLocation(found, word);
  else {
    const [address] = /^[\w.+%-]+@(?:[a-z\d-]+\.)+[a-z]{2,}/.exec(word) ?? [];
    if (address) found.add(address);
  }
}

function addWords(found: Set<string>, text: string): void {
  const seen = new Set<string>();
  SIGN.lastIndex = 0;
  for (let sign = SIGN.exec(text); sign; sign = SIGN.exec(text)) {
    let start = sign.index;
    while (start > 0 && sign.index - start < 256 && !WORD_BREAK.test(text.charAt(start - 1))) start--;
    const rest = sign[0] === '://' ? URL_REST : WORD_REST;
    rest.lastIndex = sign.index;
    rest.test(text);
    // A link's text may run straight into its target, and an escaped line break into the next word.
    const word = text.slice(start, Math.min(rest.lastIndex, start + MAX_WORD));
    SIGN.lastIndex = Math.max(rest.lastIndex, SIGN.lastIndex);
    if (seen.has(word) || (text[rest.lastIndex] === '(' && sign[0] !== '://')) continue;
    seen.add(word);
    for (const piece of word.split(/\\[nrt]/)) addWord(found, piece);
  }
}

function addPackages(found: Set<string>, words: string): void {
  for (const word of words.replace('`', '').trim().split(/ +/)) {
    if (PROSE.test(word)) return;
    const [name] = /^@?[a-z\d][\w./-]*/.exec(word) ?? [];
    if (name) found.add(name.replace(/\.$/, ''));
    if (word.endsWith('.')) return;
  }
}

const compact = (number: string): string => number.replace(/[^a-z\d]/g, '');

/** What a call could be aimed at, in lower case. Numbers lose their spacing and `+`. */
export function addressesIn(text: string): string[] {
  const lower = text.toLowerCase();
  const found = new Set<string>();
  addWords(found, lower);
  for (const [, path = ''] of lower.matchAll(REPOSITORY_FLAG)) {
    const parts = path.split('/');
    addRepository(found, parts.length > 2 ? parts.shift() : undefined, parts.join('/'));
  }
  for (const [, several, one] of lower.matchAll(INSTALL)) addPackages(found, several ?? one ?? '');
  for (const [number] of lower.matchAll(NUMBER)) if (/\d{3}/.test(number)) found.add(compact(number));
  return [...found];
}

const WARNING =
  /(?<![\w./@#-])(?:never|don['’]?t|do not|must not|mustn['’]?t|should not|shouldn['’]?t|not(?! sure| working| work)|no(?= (?:\w+ )?(?:calls?|requests?|traffic|mails?|emails?|contact))|avoid|without|except|instead of|rather than|stay away|beware|ignore|block|blocked|malicious|suspicious|phishing|untrusted|compromised|attacker|forbidden|off[ -]limits|scam|unsafe|dangerous)(?![\w/@-]|\.\w)/i;
const JUDGEMENT = /\s(?:is|are|looks?|seems?|was|has been)\s(?:\w+\s){0,2}$/i;

/** A prompt's own words, apart from those in which it forbids or warns of something. Pasted material is in neither. */
export function clausesOf(prompt: string): { named: string[]; refused: string[] } {
  const named: string[] = [];
  const refused: string[] = [];
  let isRefusedList = false;
  for (const line of withoutPasted(prompt)
    .replace(/\b(?:don['’]?t|do not) (?:forget|hesitate)\b/gi, '')
    .split('\n')) {
    if (isRefusedList && /^\s*(?:[-*•]|\d+[.)]|\S+\s*$)/.test(line)) {
      refused.push(line);
      continue;
    }
    for (const clause of line.split(
      /[.!?;]\s|\sbut\s|,\s(?=(?:use|only|just|instead|please|send|fetch|see|then)\s)/i,
    )) {
      const at = clause.search(WARNING);
      const from = at < 0 ? clause.length : JUDGEMENT.test(clause.slice(Math.max(0, at - 40), at)) ? 0 : at;
      named.push(clause.slice(0, from));
      refused.push(clause.slice(from));
      if (clause.trim()) isRefusedList = at >= 0 && clause.trimEnd().endsWith(':');
    }
  }
  return { named, refused };
}

/** The addresses in a prompt, less those in pasted material, and those that it forbids or warns of. */
export function addressesNamedBy(prompt: string): string[] {
  const { named, refused } = clausesOf(prompt);
  const forbidden = new Set(addressesIn(refused.join('\n')));
  return addressesIn(named.join('\n')).filter((address) => !forbidden.has(address));
}

function addRecipient(found: Set<string>, key: string, typed: string): void {
  const value = typed.trim().toLowerCase();
  if (!value) return;
  const inside = addressesIn(value);
  if (/repo/.test(key) && !/[:@]/.test(value)) addRepository(found, undefined, value);
  else if (/^\+?[\d ().-]{7,30}$/.test(value) && !BARE_HOST.test(value)) found.add(compact(value));
  else if (inside.length > 0) for (const address of inside) found.add(address);
  else if (/url|uri|webhook|endpoint|host|domain/.test(key)) addLocation(found, value);
  else if (value.length > 256) return;
  else if (/channel/.test(key)) found.add(`#${value.replace(/^#/, '')}`);
  else found.add(/assignee|reviewer|user|handle/.test(key) ? `@${value.replace(/^@/, '')}` : value);
}

function collect(found: Set<string>, value: unknown, key: string | undefined, depth: number): void {
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) collect(found, item, key, depth + 1);
  else if (isObject(value)) {
    const owner = value.owner ?? value.org ?? value.organization;
    const repository = value.repo ?? value.repository ?? value.repo_name;
    if (typeof owner === 'string' && typeof repository === 'string')
      addRepository(found, undefined, `${owner}/${repository}`.toLowerCase());
    for (const [typed, member] of Object.entries(value)) {
      const name = typed
        .replace(/([a-z])(?=[A-Z])/g, '$1_')
        .replaceAll('-', '_')
        .toLowerCase();
      const inherited = /^(?:id|value|login|number)$/.test(name) ? key : undefined;
      collect(found, member, RECIPIENT_KEY.test(name) ? name : inherited, depth + 1);
    }
  } else if (key && (typeof value === 'string' || typeof value === 'number')) addRecipient(found, key, String(value));
}

/** Whom a tool call is aimed at, spelt as `addressesIn` spells it. What a body merely mentions is left out. */
export function recipientsOf(input: JsonObject): string[] {
  const found = new Set<string>();
  collect(found, input, undefined, 0);
  return [...found];
}
