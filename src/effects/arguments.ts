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
  filter: ['glob', 'include'],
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

export function pathsInPatch(patch: string): string[] {
  const headers = patch.matchAll(
    /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$|^\+\+\+ (?:b\/)?([^\t\n]+)/gm,
  );
  return Array.from(headers, ([, named, unified]) => (named ?? unified ?? '').trim());
}
