import { asText, isDeeperThan, isObject, MAX_DEPTH, stringsIn } from '../text/json.js';

const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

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
  if (typeof result !== 'string') return typeof result === 'object' ? stringsIn(result).join('\n') : asText(result);
  if (decoded(result) === result) return result;
  // Parsing keeps one value of a key that is given twice, but the model reads both.
  return Array.from(result.matchAll(JSON_STRING), ([quoted]) => JSON.parse(quoted)).join('\n');
}

/** The text of an MCP content block. Undefined for one that holds only an image, a sound or other binary data. */
export function textOfBlock(block: unknown): string | undefined {
  if (!isObject(block)) return asText(block);
  const resource = isObject(block.resource) ? block.resource : {};
  const texts = [block.text, resource.text].filter((text) => typeof text === 'string');
  if (texts.length > 0) return texts.join('\n');
  const isBinary = /^(?:image|audio|document)$/.test(String(block.type)) || 'blob' in block || 'blob' in resource;
  return isBinary ? undefined : asText(block);
}
