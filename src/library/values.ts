/** JSON would give each of these as `{}` or as numbers, and the words in them would be neither scanned nor read. */
function opened(value: unknown): unknown {
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) return new TextDecoder().decode(value);
  if (value instanceof Error) return String(value);
  if (value instanceof Map || value instanceof Set) return [...value];
  return typeof value === 'bigint' ? String(value) : value;
}

function isUnread(value: object): boolean {
  return ['then', 'arrayBuffer', Symbol.asyncIterator].some((key) => typeof Reflect.get(value, key) === 'function');
}

/** A caller's value as JSON. `name` says what it is, for the error. */
export function jsonOf(value: unknown, name: string): string {
  if (typeof value === 'object' && value !== null && isUnread(value))
    throw new TypeError(`${name} is a promise, a response or a stream; await its content first`);
  const json: string | undefined = JSON.stringify(value, function (this: Record<string, unknown>, key, member) {
    const content = opened(this[key]);
    return content === this[key] ? member : content;
  });
  if (json === undefined) throw new TypeError(`${name} is a ${typeof value}, which has no text`);
  return json;
}

/** A caller's value as the text that a model would be given. */
export function textOf(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null) return '';
  const json = jsonOf(value, name);
  return json.startsWith('"') ? JSON.parse(json) : json;
}
