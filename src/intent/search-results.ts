import { unescape as percentDecode } from 'node:querystring';
import { isObject, parseObject } from '../text/json.js';

const MAX_DEPTH = 6;
/** As Gemini lists its sources. */
const NUMBERED_SOURCE = /^\[\d{1,3}\] .{0,300} \((https?:\/\/\S{1,2000})\)$/;

/** The address of each entry that has a title and an address. */
export function linksOfEntries(value: unknown, depth = 0): string[] {
  if (depth > MAX_DEPTH || typeof value !== 'object' || value === null) return [];
  if (isObject(value) && typeof value.url === 'string' && 'title' in value) return [value.url];
  return Object.values(value).flatMap((member) => linksOfEntries(member, depth + 1));
}

/** The links in the entries of a search's result. Those in its prose, titles and snippets are left out. */
export function linksInResults(text: string): string[] {
  const entriesIn = (json: string): string[] => linksOfEntries(parseObject(`{"entries":${json}}`));
  const sources = text.lastIndexOf('\nSources:\n');
  return [
    ...entriesIn(text),
    ...Array.from(text.matchAll(/^Links: (\[.*)$/gm), ([, list = '']) => entriesIn(list)).flat(),
    ...(sources < 0 ? [] : text.slice(sources).split('\n')).flatMap((line) => NUMBERED_SOURCE.exec(line)?.[1] ?? []),
  ];
}

/** One spelling for the ways in which a search could echo an address. */
export function looseLink(link: string): string {
  return percentDecode(link)
    .toLowerCase()
    .replace(/^(?:https?:\/\/)?(?:www\.)?/, '')
    .replace(/[/.,;:]{1,8}$/, '');
}
