import { stripVTControlCharacters } from 'node:util';
import { parse } from 'jsonc-parser';
import type { World } from '../effects/world.js';
import { readBytes } from '../platform/read.js';
import { type JsonObject, parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';

const MAX_TRANSCRIPT_BYTES = 128 * 1024 * 1024;
const ADD_DIR = /^(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>\/add-dir<\/command-name>/;
const ADDED = /^<local-command-stdout>Added (\/[^\n]{1,1024}?) as a working directory/;

export function textsAmong(list: unknown): string[] {
  return [list].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}

/** A project's settings are the person's own only where git says that the repository did not ship them. */
function ownSettings({ files }: World, root: string, usersFile: string, projectsFile: string): JsonObject[] {
  const local = `${root}/${projectsFile}`;
  const isOwn =
    files.kind(local) === 'file' &&
    files.realPath(local) === local &&
    files.list(root).includes(projectsFile.replace(/\/.*/, '')) &&
    files.checkoutOf(local)?.root === root &&
    files.isTracked(local) === false;
  return [usersFile, ...(isOwn ? [local] : [])].map((path) =>
    Object(structuredClone(parse(files.read(path)?.trimStart() ?? ''))),
  );
}

/** What the person or a local command said. A tool's result is a list, and a prompt that the model set up is `isMeta`. */
function localText(line: string | undefined): string {
  const { type, isSidechain, isMeta, message, content = Object(message).content } = parseObject(line) ?? {};
  const isLocal = !isSidechain && !isMeta && typeof content === 'string' && (type === 'user' || type === 'system');
  return isLocal ? stripVTControlCharacters(content) : '';
}

/** `/add-dir` fires no hook, but it and its answer are two entries in a row in the transcript. */
function addedByCommand({ transcript_path: path }: JsonObject): string[] {
  const transcript = typeof path === 'string' ? (readBytes(path, MAX_TRANSCRIPT_BYTES)?.toString() ?? '') : '';
  const lines = transcript.split('\n').filter((line) => /"type": ?"(?:user|system|assistant)"/.test(line));
  return lines.flatMap((line, index) =>
    line.includes(' as a working directory') && ADD_DIR.test(localText(lines[index - 1]))
      ? (ADDED.exec(localText(line))?.[1] ?? [])
      : [],
  );
}

export function claudeCodeFolders(world: World, root: string, payload: JsonObject): string[] {
  const own = world.places.variable('CLAUDE_CONFIG_DIR') || `${world.places.home}/.claude`;
  const settings = ownSettings(world, root, `${own}/settings.json`, '.claude/settings.local.json');
  return [
    ...settings.flatMap(({ permissions }) => textsAmong(Object(permissions).additionalDirectories)),
    ...(tried(() => addedByCommand(payload)).value ?? []),
  ];
}

/** For Gemini CLI and Qwen Code. */
export function includedFolders(world: World, root: string, folder: '.gemini' | '.qwen'): string[] {
  const file = `${folder}/settings.json`;
  return ownSettings(world, root, `${world.places.home}/${file}`, file).flatMap(({ context }) =>
    textsAmong(Object(context).includeDirectories),
  );
}
