import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, patch } from '@decimalturn/toml-patch';
import { visibleLine } from '../../text/display.js';
import { isObject, type JsonObject } from '../../text/json.js';
import { Problem } from '../../text/problem.js';
import { MARK, readExact } from '../files.js';
import type { Wiring } from '../installer.js';
import { installs } from '../records.js';

/** With a terminal, a command can be fed more commands through `write_stdin`, which no hook sees. */
export const TERMINAL = 'unified_exec_tty';

const LINE = `${TERMINAL} = false`;

export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));
}

export function tableAt(value: unknown, ...keys: string[]): JsonObject {
  const table = keys.reduce((outer, key) => (isObject(outer) ? outer[key] : undefined), value);
  return isObject(table) ? table : {};
}

function parseConfig(text: string, file: string): JsonObject {
  try {
    return parse(text);
  } catch {
    // The parser's own message would quote the file, which may hold keys.
    throw new Problem(`${visibleLine(file)} is not valid TOML`, 'correct it: `codex features list` shows where');
  }
}

/** A file that is missing or cannot be read has no settings. */
export function configIn(file: string): JsonObject {
  try {
    return parseConfig(readExact(file) ?? '', file);
  } catch {
    return {};
  }
}

/** None where the user has made that choice, either way. */
export function terminalOff(file: string): Wiring[] {
  if (
    TERMINAL in tableAt(configIn(file), 'features') &&
    !installs.read(file) &&
    !readExact(file)?.includes(LINE + MARK)
  )
    return [];
  const edit: Wiring['edit'] = {
    isEmpty: (text) => text.trim() === '',
    add(text = '', notes) {
      const config = parseConfig(text, file);
      const features = tableAt(config, 'features');
      if (features[TERMINAL] === false) return { text, notes };
      const changed = patch(text, { ...config, features: { ...features, [TERMINAL]: false } }).replace(
        new RegExp(`${LINE}$`, 'm'),
        LINE + MARK,
      );
      return {
        text: text === '' ? `${changed}\n` : changed,
        notes: 'features' in config ? { table: 'was there' } : {},
      };
    },
    remove(text, notes) {
      const config = parseConfig(text, file);
      const features = tableAt(config, 'features');
      if (features[TERMINAL] !== false) return text;
      delete features[TERMINAL];
      if (Object.keys(features).length === 0 && !notes.table) delete config.features;
      // `patch` would take a comment above the line with it.
      const lessLine = text.replace(new RegExp(String.raw`\r?\n[ \t]*${LINE}(?:${MARK})?(?=\r?\n|$)`), '');
      const rest = isDeepStrictEqual(parseConfig(lessLine, file), config)
        ? lessLine
        : patch(text.replace(MARK, ''), config);
      return rest.trim() === '' ? '' : rest;
    },
  };
  return [{ file, edit, purpose: "switches off Codex's terminals, which no hook sees", isSettingOnly: true }];
}
