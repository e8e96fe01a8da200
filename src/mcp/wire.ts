import { isObject, type JsonObject } from '../text/json.js';
import { itemsOf, type Json, nodeAt, readJson, sourceOf } from './json-tree.js';

export interface Message extends Json<JsonObject> {
  /** Absent in an answer. */
  method?: string;
  /** As it was written. Absent in a notification. */
  id?: string;
  /** Its `params`, `result` or `error`. */
  body: JsonObject;
  /** Why it must not be passed on. */
  flaw?: string;
}

export interface Line {
  messages: Message[];
  isBatch: boolean;
}

export const CODES = { parse: -32700, request: -32600, method: -32601, params: -32602, internal: -32603 };
export const META = 'io.modelcontextprotocol/';

/** The words that decide what we do with a message. */
const DECIDING = new Map(
  `id method params result error name arguments uri _meta requestState inputResponses inputRequests resultType tools
  instructions nextCursor tools/call tools/list resources/read initialize server/discover`
    .split(/\s+/)
    .map((word) => [folded(word), word]),
);

/** Go's parser, for one, takes `Method` and `paramſ` for the keys that they resemble. C's end a string at NUL. */
export function folded(word: string): string {
  return word.replace(/\0.*/s, '').trim().toUpperCase().toLowerCase();
}

function flawIn(value: JsonObject, body: JsonObject): string | undefined {
  const { method, result, error } = value;
  const words = [...Object.keys(value), ...Object.keys(body), String(method)];
  if (words.some((word) => (DECIDING.get(folded(word)) ?? word) !== word)) return 'misspells a word of the protocol';
  const roles = [method, result, error].filter((part) => part !== undefined && part !== null).length;
  if (roles > 1) return 'is more than one of a request, a result and an error';
  const isSound = method === undefined ? roles === 1 || result === null : typeof method === 'string';
  return isSound ? undefined : 'is no JSON-RPC message';
}

function messageOf(json: Json | string): Message {
  if (typeof json === 'string') return { ...messageFrom('{}'), flaw: json };
  const value = isObject(json.value) ? json.value : {};
  const method = typeof value.method === 'string' ? value.method : undefined;
  const given = method === undefined ? (value.result ?? value.error) : value.params;
  const body = isObject(given) ? given : {};
  const id = nodeAt(json.tree, 'id');
  return { ...json, value, method, id: id && sourceOf(json, id), body, flaw: flawIn(value, body) };
}

export function messageFrom(text: string): Message {
  return messageOf(readJson(text));
}

export function readLine(text: string): Line {
  const json = readJson(text);
  const members = typeof json === 'string' ? [] : itemsOf(json.tree).map((node) => sourceOf(json, node));
  return { messages: members.length > 0 ? members.map(messageFrom) : [messageOf(json)], isBatch: members.length > 0 };
}

export function lineOf(texts: readonly string[], isBatch: boolean): string {
  return isBatch ? `[${texts.join()}]` : texts.join();
}

/** One spelling for each id. Whole numbers keep all their digits. */
export function idKey(id: string): string {
  return /^-?\d+$/.test(id) ? id : JSON.stringify(JSON.parse(id));
}

/** The id of the request that a message cancels, if it does. */
export function cancelledBy(message: Message): string | undefined {
  const node = message.method === 'notifications/cancelled' && nodeAt(message.tree, 'params', 'requestId');
  return node ? sourceOf(message, node) : undefined;
}

export function metaOf({ body }: Message): JsonObject {
  return isObject(body._meta) ? body._meta : {};
}

/** From 2026-07-28 on there is no greeting, and each request names its version. */
export function isModern(request: Message): boolean {
  return typeof metaOf(request)[`${META}protocolVersion`] === 'string';
}

export function request(id: string, method: string, params: object): Message {
  return messageFrom(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
}

export function cancellation(id: string): Message {
  return messageFrom(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${id}}}`);
}

export function resultFor(asked: Message, result: object): string {
  const whole = isModern(asked) ? { resultType: 'complete', ...result } : result;
  return `{"jsonrpc":"2.0","id":${asked.id},"result":${JSON.stringify(whole)}}`;
}

export function errorFor({ id = 'null' }: Pick<Message, 'id'>, code: number, message: string): string {
  return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code, message })}}`;
}

/** A model is shown a tool's own error, but not always one of the protocol. */
export function refusalOf(asked: Message, text: string): string {
  return asked.method === 'tools/call'
    ? resultFor(asked, { content: [{ type: 'text', text }], isError: true })
    : errorFor(asked, CODES.internal, text);
}
