import { checkText } from './detection.js';
import { changeKeepingSeals, type KeyOptions } from './envelopes.js';
import { checked } from './options.js';
import { escaperFor, PLACEHOLDER } from './template.js';
import { jsonOf, textOf } from './values.js';

const JSON_STRING_OR_PLACEHOLDER = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|${PLACEHOLDER.source}`, 'gsu');
/** Neighbours are escaped as one, or each could bring half of a delimiter. */
const NEIGHBOURS = new RegExp(String.raw`${PLACEHOLDER.source}(?:\s*${PLACEHOLDER.source})*`, 'gu');
/** In text: an attribute's value, or a string in a piece of JSON. */
const QUOTED = String.raw`(?=")(?<=\w=|(?:"[:,]|[{[])\s{0,40})"(?!"")(?:[^"\\\n]|\\.){0,2000}"`;
const SINGLE_QUOTED = String.raw`(?=')(?<=\w=)'(?!'')[^'\n]{0,2000}'`;
const QUOTED_OR_NEIGHBOURS = new RegExp(`${QUOTED}|${SINGLE_QUOTED}|${NEIGHBOURS.source}`, 'gu');
const JSON_KEY = /[{,]\s*"[^"\n]*": ?$/;
const KEY_REACH = 160;

/** `key` is that of the envelopes among the values. */
export interface FillOptions extends KeyOptions {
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

function inJsonString(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function inAttribute(text: string, quote: string): string {
  return text.replace(new RegExp(`[${quote}<>\r\n]`, 'g'), (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * Fills `{{name}}` placeholders in one pass, so that a value is never expanded. In JSON a value stays one string or
 * value. In text it cannot imitate the tags, fences and markers that the template itself uses.
 */
export function fill(template: string, values: object, options: FillOptions = {}): string {
  checkText(template);
  const { format = isJsonTemplate(template) ? 'json' : 'text', key } = checked(options);
  if (format !== 'text' && format !== 'json') throw new RangeError('format must be "text" or "json"');
  if (typeof values !== 'object' || values === null) throw new TypeError('the values must be an object');

  const lookUp = (name: string): unknown => {
    const value: unknown = Object.hasOwn(values, name) ? Reflect.get(values, name) : undefined;
    if (value === undefined) throw new RangeError(`there is no value for {{${name}}}`);
    return value;
  };
  const asJson = (name: string): string => jsonOf(lookUp(name), `{{${name}}}`);
  const asText = (name: string): string => {
    const value = lookUp(name);
    const isLines = Array.isArray(value) && value.every((item) => typeof item === 'string');
    return isLines ? value.join('\n') : textOf(value, `{{${name}}}`);
  };
  const filled = (run: string): string => run.replace(PLACEHOLDER, (_, name: string) => asText(name));

  if (format === 'json') {
    return template.replace(JSON_STRING_OR_PLACEHOLDER, (found, name?: string) => {
      if (name) return asJson(name);
      if (!found.includes('{{')) return found;
      const escaped = escaperFor(found.slice(1, -1).replaceAll('\\n', '\n'));
      return found.replace(NEIGHBOURS, (run) => inJsonString(changeKeepingSeals(filled(run), escaped, { key })));
    });
  }
  const escaped = escaperFor(template);
  return template.replace(QUOTED_OR_NEIGHBOURS, (found, name: string | undefined, next: unknown, at: number) => {
    if (!name) {
      const write = template[at - 1] === '=' ? inAttribute : inJsonString;
      return found.replace(NEIGHBOURS, (run) => write(escaped(filled(run)), found.charAt(0)));
    }
    const isJsonValue = !next && JSON_KEY.test(template.slice(Math.max(0, at - KEY_REACH), at));
    return isJsonValue ? escaped(asJson(name)) : changeKeepingSeals(filled(found), escaped, { key });
  });
}
