import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, patch } from '@decimalturn/toml-patch';
import { visibleLine } from '../../text/display.js';
import { isObject, type JsonObject } from '../../text/json.js';
import { tried } from '../../text/outcome.js';
import { Problem } from '../../text/problem.js';
import { MARK, readExact } from '../files.js';
import type { Wiring } from '../installer.js';
import { installs } from '../records.js';
import { LINE, TERMINAL, withLine, withoutLine, withTable } from './terminal-line.js';

export { TERMINAL };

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

/** The first of some texts that says what `config` says. */
function firstSaying(config: JsonObject, texts: Iterable<string>): string | undefined {
  // A clone, since the parser's tables have no prototype and ours do.
  for (const text of texts)
    if (isDeepStrictEqual(structuredClone(tried(() => parseConfig(text, '')).value), structuredClone(config)))
      return text;
  return undefined;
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
      const wanted = { ...config, features: { ...features, [TERMINAL]: false } };
      const changed = firstSaying(wanted, withLine(text)) ?? patch(text, wanted);
      const isTableOurs = !('features' in config) || changed === withTable(text);
      return { text: changed, notes: isTableOurs ? {} : { table: 'was there' } };
    },
    remove(text, notes) {
      const config = parseConfig(text, file);
      const features = tableAt(config, 'features');
      if (features[TERMINAL] !== false) return text;
      delete features[TERMINAL];
      if (Object.keys(features).length === 0 && !notes.table) delete config.features;
      // `patch` changes line endings and takes comments with it, so it is only for a line that someone has reworded.
      return firstSaying(config, withoutLine(text, !notes.table)) ?? patch(text.replace(MARK, ''), config);
    },
  };
  return [
    {
      file,
      edit,
      purpose: "switches off Codex's terminals, which no hook sees",
      undoing: "restores Codex's terminals",
      isSettingOnly: true,
    },
  ];
}
