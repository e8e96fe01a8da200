import { isObject, type JsonObject } from '../text/json.js';

/** Agents name the same argument differently. Every name is read, so a decoy under one cannot hide another. */
const NAMES = {
  path: [
    'file_path',
    'filePath',
    'path',
    'paths',
    'file',
    'files',
    'filename',
    'absolute_path',
    'notebook_path',
    'dir_path',
  ],
  command: ['command', 'commands', 'cmd', 'chars'],
  folder: ['workdir', 'cwd', 'dir_path', 'directory', 'working_directory'],
  filter: ['glob', 'include', 'include_pattern'],
  code: ['code', 'script'],
  query: ['query', 'sql', 'statement'],
  prompt: ['prompt', 'plan', 'message'],
  url: ['url', 'urls', 'uri', 'requests'],
  patch: ['patch', 'patchText', 'input', 'command'],
  written: [
    'content',
    'contents',
    'file_text',
    'new_string',
    'new_str',
    'newString',
    'new_text',
    'new_source',
    'edits',
  ],
} as const;

export function argumentsOf(input: JsonObject, role: keyof typeof NAMES): string[] {
  return NAMES[role]
    .flatMap((name) => input[name])
    .flatMap((value) => (typeof value === 'string' ? [value] : isObject(value) ? argumentsOf(value, role) : []));
}

/** For a tool that is known to ignore every name for this role but `own`. One that it ignores must not mislead us. */
export function keepingOnly(input: JsonObject, role: keyof typeof NAMES, own?: string): JsonObject {
  const names: readonly string[] = NAMES[role];
  return Object.fromEntries(Object.entries(input).filter(([name]) => name === own || !names.includes(name)));
}

/** Gemini takes each whole word that parses as an address, so a quote in one need not end it. */
export function urlsInPrompt({ prompt }: JsonObject): string[] {
  const text = String(prompt);
  const words = text
    .split(/\s+/)
    .filter((word) => word.includes('://') && /^https?:$/.test(URL.parse(word)?.protocol ?? ''));
  return [...(text.match(/\bhttps?:\/\/[^\s"'<>]+/gi) ?? []), ...words];
}

export function pathsInPatch(patch: string): string[] {
  const headers = patch.matchAll(
    /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$|^\+\+\+ (?:b\/)?([^\t\n]+)/gm,
  );
  return Array.from(headers, ([, named, unified]) => (named ?? unified ?? '').trim());
}
