import { findProviderTokens, type Secret } from './secretlint.js';

/** Keys that name their issuer, and that secretlint's preset does not know. */
const FORMATS: Readonly<Record<string, string>> = {
  age: 'AGE-SECRET-KEY-1[A-Z\\d]{58}',
  anthropic: String.raw`sk-ant-[a-z]{3,8}\d\d-[\w-]{32,256}`,
  atlassian: String.raw`AT[AC]TT3[\w=-]{64,256}`,
  digitalocean: String.raw`do[opr]_v1_[a-f\d]{64}`,
  docker: String.raw`dckr_[op]at_[\w-]{27,64}`,
  gitlab: String.raw`gl(?:pat|ptt|rt|dt|cbt|oas)-[\w-]{20,256}`,
  google: String.raw`AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{40,2048}`,
  jwt: String.raw`eyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}\.[\w-]{20,2048}`,
  'model-provider': String.raw`sk-(?:proj|svcacct|admin|or-v1)-[\w-]{40,256}|(?:sk-|xai-|pplx-|gsk_|r8_|hf_)[A-Za-z\d]{32,128}`,
  pypi: String.raw`pypi-AgE[\w-]{50,1024}`,
  sentry: String.raw`sntry[su]_[\w+=]{40,512}`,
  stripe: String.raw`(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{24,256}`,
  supabase: String.raw`sbp_[a-f\d]{40}|sb_secret_[\w-]{24,64}`,
  tailscale: String.raw`tskey-[a-z]{3,8}-[\w-]{24,128}`,
};
const KINDS = Object.keys(FORMATS);
const STAND_IN = /xxxx|example|your[_-]/i;

/** What ends in a letter or a digit and yet is no part of the next word: an escape, a colour code, another script. */
const SEPARATOR =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC
  /(?:(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,24}m|\\(?:[nrtbf]|u[\da-fA-F]{4}|x[\da-fA-F]{2})|%(?:25)?[\da-fA-F]{2}|[^\0-\x7f])(?=[a-zA-Z])/gu;

let keys: RegExp | undefined;

function tokensIn(text: string): Secret[] {
  keys ??= new RegExp(`(?<![A-Za-z\\d-])(?:(${Object.values(FORMATS).join(')|(')}))`, 'g');
  const own = Array.from(text.matchAll(keys)).flatMap((match) => {
    const [key, ...groups] = match;
    const kind = KINDS[groups.indexOf(key)] ?? 'key';
    return kind !== 'jwt' && STAND_IN.test(key.slice(0, 32))
      ? []
      : { start: match.index, end: match.index + key.length, kind };
  });
  return [...findProviderTokens(text), ...own];
}

/** Tokens that are known by their format alone. One may be given twice. */
export function findTokens(text: string): Secret[] {
  const separated = text.replace(SEPARATOR, (found) => '\n'.repeat(found.length));
  // Both are read, since the `n` of `\npm_…` may be the token's own.
  return separated === text ? tokensIn(text) : [...tokensIn(text), ...tokensIn(separated)];
}
