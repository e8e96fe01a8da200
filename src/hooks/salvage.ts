import type { JsonObject } from '../text/json.js';

const MAX_FIELD_BYTES = 4096;
const MAX_FIELDS = 1000;
const [QUOTE, BACKSLASH, COLON, COMMA] = Buffer.from('"\\:,');
const NESTING = new Int8Array(256);
for (const byte of Buffer.from('{[')) NESTING[byte] = 1;
for (const byte of Buffer.from('}]')) NESTING[byte] = -1;

function textOf(literal: Uint8Array): string | undefined {
  try {
    return literal.length > MAX_FIELD_BYTES ? undefined : JSON.parse(Buffer.from(literal).toString());
  } catch {
    return undefined;
  }
}

/**
 * The short strings at the top level of an event that cannot be parsed as a whole: enough to name its session.
 * Those further in are a tool's output, which must not choose whom it flags.
 */
export function salvagedFields(bytes: Uint8Array): JsonObject {
  const fields = new Map<string, string>();
  let [depth, isValue] = [0, false];
  let name: string | undefined;
  for (let at = 0; at < bytes.length && fields.size < MAX_FIELDS; at++) {
    const byte = bytes[at] ?? 0;
    depth += NESTING[byte] ?? 0;
    if (byte === COLON || byte === COMMA) isValue = byte === COLON;
    if (byte !== QUOTE) continue;
    const start = at++;
    while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
    if (depth !== 1) continue;
    const text = textOf(bytes.subarray(start, at + 1));
    if (isValue && name !== undefined && text !== undefined && !fields.has(name)) fields.set(name, text);
    name = isValue ? undefined : text;
  }
  return Object.fromEntries(fields);
}
