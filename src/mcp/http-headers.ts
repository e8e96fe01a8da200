import { isObject } from '../text/json.js';
import { isModern, META, type Message, metaOf } from './wire.js';

// From 2026-07-28 on, headers repeat parts of a request for gateways to route by, and a server refuses any mismatch.

const NAMED_BY: Record<string, string> = {
  tools: 'name',
  prompts: 'name',
  events: 'name',
  resources: 'uri',
  tasks: 'taskId',
};
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/** A header holds only plain ASCII, so anything else goes in the protocol's own wrapping. */
function encoded(text: string): string {
  const isPlain = /^[!-~](?:[\t -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

function argumentHeaders(schema: unknown, value: unknown): [string, string][] {
  if (!isObject(schema)) return [];
  const { properties, 'x-mcp-header': name } = schema;
  if (isObject(value) && isObject(properties))
    return Object.entries(value).flatMap(([key, member]) => argumentHeaders(properties[key], member));
  const isRepeated = typeof name === 'string' && TOKEN.test(name) && /^(?:string|number|boolean)$/.test(typeof value);
  return isRepeated ? [[`mcp-param-${name.toLowerCase()}`, encoded(String(value))]] : [];
}

export function routingHeaders(message: Message, inputSchema: unknown): Record<string, string> {
  const { method, body } = message;
  if (method === undefined || !isModern(message)) return {};
  const name = body[NAMED_BY[method.split('/')[0] ?? ''] ?? ''];
  return {
    'mcp-protocol-version': encoded(String(metaOf(message)[`${META}protocolVersion`])),
    'mcp-method': encoded(method),
    ...(typeof name === 'string' && { 'mcp-name': encoded(name) }),
    ...Object.fromEntries(argumentHeaders(inputSchema, body.arguments)),
  };
}
