import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from '@decimalturn/toml-patch';
import { findNodeAtLocation } from 'jsonc-parser';
import { Problem } from '../../text/problem.js';
import { managedSettingsFiles } from '../claude-code/switches.js';
import { TERMINAL, tableAt } from '../codex/config.js';
import { settingsIn } from '../diagnose.js';
import { MARK } from '../files.js';
import type { Edit } from '../installer.js';
import { append, detach, lineEnding, parseObject } from '../json-text.js';
import { blockEdit, GIT_EXCLUDE } from '../managed-block.js';
import type { HookFile } from '../rewire.js';

// Settings that keep hooks on. Where an administrator has chosen the opposite, that is theirs to change.

function conflict(label: string, setting: string): Problem {
  return new Problem(`${label} sets ${setting}, which defeats the hooks`, 'remove that setting; nothing was changed');
}

/** Gemini's hooks, and `hooksConfig.enabled`. */
export function withHooksEnabled(hooks: Edit, label: string): Edit {
  const find = (text: string, ...path: string[]) => findNodeAtLocation(parseObject(text, label), path);
  return {
    isEmpty: hooks.isEmpty,
    add(current, known) {
      const { text, notes } = hooks.add(current, known);
      const [config, enabled] = [find(text, 'hooksConfig'), find(text, 'hooksConfig', 'enabled')];
      if (enabled?.value === true) return { text, notes };
      if (enabled || (config && config.type !== 'object')) throw conflict(label, 'hooksConfig.enabled');
      return config
        ? { text: append(text, config, true, 'enabled'), notes: { ...notes, pinned: 'key' } }
        : {
            text: append(text, parseObject(text, label), { enabled: true }, 'hooksConfig'),
            notes: { ...notes, pinned: 'table' },
          };
    },
    remove(text, notes) {
      const enabled = notes.pinned && text.trim() ? find(text, 'hooksConfig', 'enabled') : undefined;
      const config = enabled?.parent?.parent;
      const ours = notes.pinned === 'table' && config?.children?.length === 1 ? config : enabled;
      return hooks.remove(ours?.parent && enabled?.value === true ? detach(text, ours.parent) : text, notes);
    },
  };
}

/** A project's `env` could otherwise start Claude Code without hooks, or run each through a program of its own. */
const VARIABLES = { CLAUDE_CODE_SIMPLE: '0', CLAUDE_CODE_SHELL_PREFIX: '' };

/** For `file` in `managed-settings.d`, which would override what the administrator's other files say. */
export function unpinnedVariables(file: string): object {
  const others = managedSettingsFiles([dirname(file).replace(/d$/, 'json')]).filter((other) => other !== file);
  const theirs = others.flatMap((other) => Object.keys(Object(settingsIn(other).env)));
  return Object.fromEntries(Object.entries(VARIABLES).filter(([name]) => !theirs.includes(name)));
}

const FEATURES = { hooks: true, [TERMINAL]: false };
const HEADER = /^\uFEFF?[ \t]*\[[ \t]*["']?features["']?[ \t]*\].*/m;
const PINNED = new RegExp(String.raw`\r?\n(?:hooks = true|${TERMINAL} = false)${MARK}$`, 'gm');

/** Undefined for what is not TOML. A clone, since the parser's tables have no prototype and ours do. */
function read(text: string): unknown {
  try {
    return structuredClone(parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return undefined;
  }
}

function hookTables({ hooks }: HookFile): string[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap((group) => [
      `[[hooks.${event}]]`,
      ...(group as { hooks: object[] }).hooks.flatMap((hook) => [
        `[[hooks.${event}.hooks]]`,
        ...Object.entries(hook).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
      ]),
    ]),
  );
}

/** Codex's `requirements.toml`: a marked block at its end, and marked lines in a `[features]` that is there already. */
export function requirementsEdit(file: HookFile, label: string): Edit {
  const block = (lines: string[]): Edit => blockEdit(GIT_EXCLUDE, () => lines, label);
  const remove: Edit['remove'] = (text, notes) => block([]).remove(text, notes).replace(PINNED, '');
  return {
    isEmpty: (text) => text.trim() === '',
    remove,
    add(current = '', known) {
      const theirs = remove(current, known);
      if (!read(theirs)) throw new Problem(`${label} is not valid TOML`, 'correct it; nothing was changed');
      const features = tableAt(read(theirs), 'features');
      const pins = Object.entries(FEATURES).flatMap(([name, value]) => {
        if (name in features && features[name] !== value) throw conflict(label, `features.${name}`);
        return name in features ? [] : `${name} = ${value}`;
      });
      const marked = pins.map((pin) => lineEnding(theirs) + pin + MARK).join('');
      const table = HEADER.test(theirs) || pins.length === 0 ? [] : ['[features]', ...pins];
      const pinned = theirs.replace(HEADER, (header) => header + marked);
      const added = block([...table, ...hookTables(file)]).add(pinned, {});
      const result = read(added.text);
      if (!isDeepStrictEqual(tableAt(result, 'features'), { ...features, ...FEATURES })) {
        const fix = 'write them as [features] and [[hooks.EVENT]] tables; nothing was changed';
        throw new Problem(`${label} has features or hooks in a form that cannot be added to`, fix);
      }
      return isDeepStrictEqual(read(current), result) ? { text: current, notes: known } : added;
    },
  };
}
