import { isAbsolute } from 'node:path';
import { sha256Hex } from '../../crypto/digest.js';
import { isObject, type JsonObject } from '../../text/json.js';
import type { Client } from './clients.js';

// One server's entry in a client's file, as data: what it says, and what it says with the proxy in front.

/** What an entry no longer shows once it is wrapped. None of it is secret, and without it the usual is taken. */
export interface Lost {
  urlKey?: string;
  type?: string;
  hadArgs?: boolean;
}

export const BEARER = 'bearer_token_env_var';
export const PASSED_ON = 'env_vars';
const URL_KEYS = ['url', 'httpUrl'];
const HEADER_VARIABLE = 'DEVOPS_HEADER_';
const HEADER_FLAG = '--header-env';
const BEARER_FLAG = '--bearer-env';
const LOOPBACK = /^https?:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?(?:\/|$)/i;

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((word) => typeof word === 'string');

export function tableOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The program and its arguments, for a server that the client starts. */
export function wordsOf({ command, args = [] }: JsonObject, client: Client): string[] | undefined {
  const words: unknown = client.isOneList ? command : Array.isArray(args) && [command, ...args];
  return isWords(words) && words[0] ? words : undefined;
}

export function urlKeyOf(entry: JsonObject): string | undefined {
  return URL_KEYS.findLast((key) => typeof entry[key] === 'string');
}

export function variableFor(header: string): string {
  return HEADER_VARIABLE + header.replace(/\W/g, '_');
}

/** Where our CLI is among an entry's words, whichever install put it there. */
export function cliAmong(words: readonly string[]): number {
  return words.slice(0, 2).findIndex((word) => isAbsolute(word) && /\/(?:bin|launcher)\/devops$/.test(word));
}

/** How many of an entry's words come before the server's own command or address. 0 if `init` has not wrapped it. */
export function wrapperLength(words: readonly string[]): number {
  const at = cliAmong(words);
  if (at < 0 || words[at + 1] !== 'mcp' || words[at + 2] !== '--name') return 0;
  let divider = at + 4;
  // The person may have added options, each with its value.
  while (/^--(?!url$)./.test(words[divider] ?? '')) divider += words[divider]?.includes('=') ? 1 : 2;
  return /^--(?:url)?$/.test(words[divider] ?? '') && words[divider + 1] ? divider + 1 : 0;
}

/** Clients expand variables in arguments, one splits them, and the proxy needs a letter or digit. */
export function proxyName(name: string): string {
  const plain = name.replace(/[^\w.-]/g, '_').replace(/^[_.-]+/, '');
  return plain && plain.length <= 64 && /^[ -~]+$/.test(name)
    ? plain
    : `${plain.slice(0, 50)}server-${sha256Hex(name).slice(0, 6)}`;
}

/** For an entry in which the person has put the proxy themselves. */
export function isWrappedByHand(words: readonly string[]): boolean {
  return /^(?:\S*npx (?:-y )?|\S*node )?(?:\S*\/)?devops(?:-guard(?:@\S+)?)? mcp --/.test(words.join(' '));
}

export function usesSse(entry: JsonObject): boolean {
  const address = String(entry[urlKeyOf(entry) ?? '']);
  return (
    entry.type === 'sse' || (!/http/i.test(`${entry.type} ${urlKeyOf(entry)}`) && /\/sse\/?(?:\?|$)/.test(address))
  );
}

export function usesOauth({ oauth, auth, authProviderType }: JsonObject): boolean {
  return [oauth, auth, authProviderType].some((way) => way && tableOf(way).enabled !== false);
}

/** Why the proxy cannot stand in for the client, if it cannot. */
export function obstacleTo(entry: JsonObject, client: Client): string | undefined {
  const urlKey = urlKeyOf(entry);
  if (!urlKey) return wordsOf(entry, client) ? undefined : 'it has neither a command nor an address that can be read';
  const [url, headers] = [String(entry[urlKey]), tableOf(entry[client.headers])];
  const names = Object.keys(headers);
  if (usesSse(entry)) return 'it uses SSE';
  if (entry.type !== undefined && !/http|remote/i.test(String(entry.type))) return 'it does not use Streamable HTTP';
  if (usesOauth(entry)) return 'it uses OAuth';
  const hasOwnKey = BEARER in entry || names.some((name) => /auth|key|token|secret/i.test(name));
  const odd = ['command', 'args', client.env, PASSED_ON, 'env_http_headers', 'headersHelper'].find(
    (key) => key in entry,
  );
  if (odd) return `it has "${odd}" as well as an address`;
  if (!hasOwnKey && !LOOPBACK.test(url) && entry.oauth !== false)
    return 'it has no key in a header, so it may use OAuth';
  if (/[?@]|\$\{|\{(?:env|file):|\$\w|[\w-]{32}/.test(url))
    return 'its address may hold a secret, which a command line would show';
  const setsOwn = names.some((name) => /^(?:accept$|content-(?:type|length)$|mcp-(?:session|protocol))/i.test(name));
  if (setsOwn) return "it sets one of the protocol's own headers, such as Accept";
  const arePlain = isWords(Object.values(headers)) && names.every((name) => /^[\w-]+$/.test(name));
  return arePlain && new Set(names.map(variableFor)).size === names.length ? undefined : 'its headers cannot be read';
}

function withWords({ args, ...entry }: JsonObject, words: string[], client: Client, keepsArgs = true): JsonObject {
  if (client.isOneList) return { ...entry, command: words };
  return { ...entry, command: words[0], ...((keepsArgs || words.length > 1) && { args: words.slice(1) }) };
}

/** `ours` starts the proxy. The values of headers go into the environment, which no other user sees. */
export function wrapped(entry: JsonObject, client: Client, ours: readonly string[]): [JsonObject, Lost] {
  const urlKey = urlKeyOf(entry);
  if (!urlKey)
    return [withWords(entry, [...ours, '--', ...(wordsOf(entry, client) ?? [])], client), { hadArgs: 'args' in entry }];
  const { [urlKey]: url, [client.headers]: headers, [BEARER]: bearer, ...rest } = entry;
  const pairs = Object.entries(tableOf(headers));
  const words = [
    ...[...ours, '--url', String(url)],
    ...pairs.flatMap(([header]) => [HEADER_FLAG, `${header}=${variableFor(header)}`]),
    ...(bearer === undefined ? [] : [BEARER_FLAG, String(bearer)]),
  ];
  if (headers !== undefined)
    rest[client.env] = Object.fromEntries(pairs.map(([key, value]) => [variableFor(key), value]));
  if (bearer !== undefined) rest[PASSED_ON] = [bearer];
  if ('type' in rest) rest.type = client.local;
  return [withWords(rest, words, client), { urlKey, type: entry.type as string | undefined }];
}

/** The entry without the proxy. What the person has added or changed since stays. */
export function unwrapped(entry: JsonObject, client: Client, lost: Lost = {}): JsonObject {
  const words = wordsOf(entry, client) ?? [];
  const length = wrapperLength(words);
  if (length === 0) return entry;
  if (words[length - 1] === '--') return withWords(entry, words.slice(length), client, lost.hadArgs === true);
  const { command: _, args: __, [client.env]: given, ...rest } = entry;
  const after = (flag: string): string[] => words.filter((_word, at) => words[at - 1] === flag);
  const pairs = after(HEADER_FLAG).map((pair) => pair.split('='));
  const env = Object.entries(tableOf(given));
  const headerOf = (variable: string): string | undefined => pairs.find((pair) => pair[1] === variable)?.[0];
  const [headers, others] = [env.filter(([key]) => headerOf(key)), env.filter(([key]) => !headerOf(key))];
  if (others.length > 0) rest[client.env] = Object.fromEntries(others);
  if (headers.length > 0 || (given && others.length === 0))
    rest[client.headers] = Object.fromEntries(headers.map(([key, value]) => [headerOf(key), value]));
  const [bearer] = after(BEARER_FLAG);
  if (bearer !== undefined) {
    rest[BEARER] = bearer;
    delete rest[PASSED_ON];
  }
  if ('type' in rest) rest.type = lost.type ?? (client.isOneList ? 'remote' : 'http');
  const urlKey = lost.urlKey ?? (client.name === 'gemini' && !('type' in rest) ? 'httpUrl' : 'url');
  return { ...rest, [urlKey]: words[length] };
}
