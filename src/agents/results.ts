import { asText, isDeeperThan, MAX_DEPTH, stringsIn } from '../text/json.js';

/** The list, object or string that an agent sent as JSON text. Anything else stays as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value;
  try {
    const inner: unknown = JSON.parse(value);
    return isDeeperThan(inner, MAX_DEPTH) ? value : inner;
  } catch {
    return value;
  }
}

/** The words in a result of unknown shape, without the JSON escapes that would hide them from the detector. */
export function readable(result: unknown): string {
  const value = decoded(result);
  return typeof value === 'object' ? stringsIn(value).join('\n') : asText(value);
}
