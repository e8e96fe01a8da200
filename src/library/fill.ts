import { escapeDelimiters } from '../envelope/delimiters.js';
import { escapeMarkers } from '../envelope/plain.js';
import { asText } from '../text/json.js';

const PLACEHOLDER = /\{\{ ?([\w.-]{1,100}) ?\}\}/g;
const JSON_STRING_OR_PLACEHOLDER = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|${PLACEHOLDER.source}`, 'gs');

export interface FillOptions {
  /** Default: `json` if the template is a JSON object or array apart from its placeholders, else `text`. */
  format?: 'text' | 'json';
}

function isJsonTemplate(template: string): boolean {
  try {
    return typeof JSON.parse(template.trimStart().replace(PLACEHOLDER, '0')) === 'object';
  } catch {
    return false;
  }
}

/**
 * Fills `{{name}}` placeholders in one pass, so that a value is never expanded. In JSON a value stays one string or
 * value. In text it cannot imitate the tags, fences and markers that the template itself uses.
 */
export function fill(template: string, values: Readonly<Record<string, unknown>>, options: FillOptions = {}): string {
  const lookUp = (name: string): unknown => {
    if (!Object.hasOwn(values, name) || values[name] === undefined)
      throw new RangeError(`there is no value for {{${name}}}`);
    return values[name];
  };
  if ((options.format ?? (isJsonTemplate(template) ? 'json' : 'text')) === 'json') {
    const inString = (_: string, name: string): string => JSON.stringify(asText(lookUp(name))).slice(1, -1);
    return template.replace(JSON_STRING_OR_PLACEHOLDER, (found, name?: string) =>
      name ? JSON.stringify(lookUp(name)) : found.replace(PLACEHOLDER, inString),
    );
  }
  const tags = Array.from(template.matchAll(/<\/([\w:-]{1,100})>/g)).flatMap(([, name]) => [
    `<${name}>`,
    `<${name} `,
    `</${name}`,
  ]);
  const delimiters = [...new Set([...tags, ...(template.match(/```|~~~|"""/g) ?? [])])];
  const hasMarkers = template.includes('---END EXTERNAL---');
  return template.replace(PLACEHOLDER, (_, name: string) => {
    const text = asText(lookUp(name));
    return escapeDelimiters(hasMarkers ? escapeMarkers(text) : text, delimiters);
  });
}
