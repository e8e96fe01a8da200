import type { Clue } from '../clue.js';
import { UNKNOWN } from '../unknown.js';
import { isCalled, option } from './calls.js';
import { type Call, ENVIRONMENT, HIDDEN, holdsOf, isKnown, SECRET, unknown, type Value } from './value.js';

/** What the network calls in a piece of code add up to. */
export interface Traffic {
  clues: Clue[];
  /** URLs that were given a name or handed to some function; a call whose target is not shown may use any. */
  spare: Set<string>;
  /** Requests that were made as objects. Each counts once something may send it. */
  built: (Call | undefined)[];
  /** Set once something was sent that could be any of those. */
  sendsAny?: boolean;
  blind?: 'fetch' | 'send';
  /** Set if such a target is not even a path on some server, or was read at run time. */
  unshown?: 'unknown' | 'hidden';
  holds: number;
}

const URL_START = /^(?:https?|wss?|ftps?):\/\/[^\s/]*[^\s/\p{Cc}:]/iu;
const HOST = /^(?:[\w\p{Cc}-]+\.)+[\w-]+(?::[\d\p{Cc}]+)?$|^localhost\b/u;
const CLIENT =
  /(?:^|\.)(?:requests|httpx|aiohttp|urllib3?|axios|got|ky|superagent|undici|https?|HTTP|HTTParty|Faraday|RestClient|LWP|reqwest|ureq|XMLHttpRequest)(?:\.|$)/;
const ALWAYS =
  /^(?:fetch|node-fetch|urlopen|urlretrieve|download\.file|curl_init|sendBeacon|WebSocket|EventSource|axios|got|ky|URI\.open|getstore)$/;
const VERB =
  /^(?:get|head|post|put|patch|delete|request|stream|open|get_response|post_?form|(?:new)?request(?:withcontext)?|start)$/i;
const WITH_URL_ONLY = /^(?:file_get_contents|fopen|read_csv|read_json|curl_setopt|goto|import)$/;
const SOCKET =
  /^(?:create_?[cC]onnection|open_connection|SMTP(?:_SSL)?|SMTP\.start|FTP(?:_TLS)?|Telnet|HTTPS?Connection|HTTP\.new|TCPSocket\.(?:new|open)|INET\.new|p?fsockopen|Dial(?:Timeout)?|SendMail|createTransport|sendto|TcpStream\.connect|(?:net|tls|socket|Socket|SSHClient)\.connect(?:_ex)?)$/;
const LOOKUP = /^(?:gethostbyname|getaddrinfo|LookupHost|dns\.(?:lookup|resolve\w*))$/;
const CHANGING = /^(?:post|put|patch|delete|post_?form|sendBeacon|WebSocket)$/i;
const BUILDS = /^(?:(?:http|httptest)\.NewRequest(?:WithContext)?|(?:httpx|requests|urllib\.request)\.Request)$/;
const SENDS =
  /^(?:Do|RoundTrip|send|urlopen|do_open|https?_open|handle_(?:async_)?request|(?:build_opener|OpenerDirector)\.open|open)$/;
/** A mapping that came back, whose `get` asks nothing of a server. */
const ANSWER = /\.(?:Response|[hH]eaders?|cookies|params|URL|Query)\./;

export const noTraffic = (): Traffic => ({ clues: [], spare: new Set(), built: [], holds: 0 });
export const isUrl = ({ text }: Value): boolean => URL_START.test(text);

function hasBody(call: Call): boolean {
  const { args } = call;
  const method = option(args, /^method$/) ?? args[0];
  if (
    isCalled(call, CHANGING) ||
    CHANGING.test(method?.text ?? '') ||
    /Method(?:Post|Put|Patch|Delete)$/.test(method?.origin ?? '')
  )
    return true;
  const body = option(args, /^(?:body|data|json|files|form|content)$/);
  if (body) return !/^(?:None|null|undefined|nil)$/.test(body.origin ?? '');
  return (
    isCalled(call, /^(?:urlopen|urllib\.Request|request\.Request)$/) && args.length > 1 && args[1]?.key === undefined
  );
}

function sendBuilt(traffic: Traffic, at: number): void {
  const call = traffic.built[at];
  traffic.built[at] = undefined;
  if (call) noteTraffic(call, traffic, true);
}

/** The request that a call makes without sending it. One that carries a secret or what was read counts as sent. */
export function builtRequest(call: Call, traffic: Traffic): Value | undefined {
  const { path, args } = call;
  if (BUILDS.test(path) && !traffic.sendsAny && (holdsOf(args) === 0 || path.startsWith('httptest')))
    return { ...unknown(holdsOf(args)), origin: path, request: traffic.built.push(call) - 1 };
  const isHandedOver = args.some(({ origin }) => /\.(?:Do|RoundTrip|send|urlopen|open)$/.test(origin ?? ''));
  if (!isHandedOver && (!isCalled(call, SENDS) || /^(?:open|os\.open)$/.test(path))) return undefined;
  const given = args.flatMap(({ request }) => request ?? []);
  if (given.length === 0 && traffic.sendsAny) return undefined;
  traffic.sendsAny ||= given.length === 0;
  for (const at of given.length > 0 ? given : traffic.built.keys()) sendBuilt(traffic, at);
  return undefined;
}

/** Adds a call to the traffic if it reaches the network, and says whether it does. */
export function noteTraffic(call: Call, traffic: Traffic, namesClient: boolean): boolean {
  const { path, args } = call;
  const values = args.flatMap((arg) => [arg, ...(arg.items?.slice(0, 100) ?? [])]);
  const address = values.find((value) => isUrl(value) && !/^(?:body|data|json|referer|origin)$/i.test(value.key ?? ''));
  const isSocket = isCalled(call, SOCKET);
  const isClient = isCalled(call, ALWAYS) || (isCalled(call, VERB) && CLIENT.test(path) && !ANSWER.test(path));
  if (!isClient && !isSocket && !isCalled(call, LOOKUP)) {
    if (isCalled(call, /^(?:send|sendall|sendmail|write|end)$/) && /socket|SMTP|http|net\./i.test(path))
      traffic.holds |= holdsOf(args);
    if (args.some(({ origin }) => origin?.startsWith('CURLOPT_POST'))) traffic.blind = 'send';
    if (!address || !(isCalled(call, WITH_URL_ONLY) || (namesClient && isCalled(call, VERB)))) return false;
  }
  const kind = isSocket || hasBody(call) ? 'send' : 'fetch';
  const host = isClient
    ? option(args, /^host(?:name)?$/)
    : values.find(({ text }) => text.length < 300 && HOST.test(text));
  const target = address ?? (host && isKnown(host) ? host : undefined);
  if (target) traffic.clues.push({ kind, value: target.text });
  else if (args[0] && !args[0].origin?.endsWith('Request')) {
    if (traffic.blind !== 'send') traffic.blind = kind;
    const { text, holds } = /^[A-Z]+$/.test(args[0].text) ? (args[1] ?? args[0]) : args[0];
    // `response.headers.get("name")` and a path on the page's own server reach no new host.
    if (/^(?:\w+:\/\/)?\p{Cc}/u.test(text))
      traffic.unshown = holds & HIDDEN ? 'hidden' : (traffic.unshown ?? 'unknown');
  }
  if (target && isCalled(call, /^curl_init$/)) traffic.spare.add(target.text);
  traffic.holds |= holdsOf(args);
  return true;
}

export function cluesOfTraffic({ clues, spare, blind, unshown, holds }: Traffic, isTest: boolean): Clue[] {
  const all: Clue[] = [...clues, ...(blind ? [...spare].map((value) => ({ kind: blind, value })) : [])];
  if (blind && (unshown === 'hidden' || (unshown && spare.size === 0 && !isTest)))
    all.push({ kind: blind, value: UNKNOWN });
  if (holds & ENVIRONMENT) all.push({ kind: 'environment' });
  if (holds & SECRET && all.length > 0) all.push({ kind: 'secret' });
  return all;
}
