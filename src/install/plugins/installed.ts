import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../effects/paths.js';
import { namesIn } from '../../platform/listings.js';
import { managedSettingsFiles, offSwitches } from '../claude-code/switches.js';
import { ourPlugins, projectSettingsFile, userSettingsFile } from '../claude-code/wiring.js';
import { codexHome, configIn, tableAt } from '../codex/config.js';
import { faults as codexFaults } from '../codex/faults.js';
import { entries as codexEntries, configFile } from '../codex/wiring.js';
import { settingsIn } from '../diagnose.js';
import { switchedOff } from '../gemini/faults.js';
import { settingsFolder } from '../gemini/wiring.js';
import type { Fault, Situation } from '../installer.js';

const NAME = 'devops-guard';

/** Our plugin, as an agent has it installed. */
export interface Plugin {
  /** The copy of the package that the agent runs. */
  folder: string;
  /** Why the agent would not run its hooks. */
  faults: Fault[];
}

function switchedOffIn(file: string, fix: string): Fault {
  return { problem: `The plugin is not switched on in ${file}`, fix };
}

function inClaudeCode({ cwd, root }: Situation): Plugin | undefined {
  const store = join(dirname(userSettingsFile()), 'plugins');
  const [found] = Object.entries(tableAt(settingsIn(join(store, 'installed_plugins.json')), 'plugins'))
    .filter(([id]) => id.startsWith(`${NAME}@`))
    .flatMap(([id, copies]) => [copies].flat().map((copy) => ({ id, copy: tableAt(copy) })))
    .filter(({ copy }) => typeof copy.projectPath !== 'string' || isInside(cwd, copy.projectPath));
  if (!found) return undefined;
  const { id, copy } = found;
  // A plugin from a marketplace on this disk is read in place.
  const source = tableAt(settingsIn(join(store, 'known_marketplaces.json')), id.slice(NAME.length + 1), 'source');
  const relative = tableAt(copy, 'entryDeclarations').relativeSource;
  const isInPlace = source.source === 'directory' && typeof relative === 'string';
  const inFolder = ['settings.json', 'settings.local.json'].map((name) => join(cwd, '.claude', name));
  const files = [userSettingsFile(), ...inFolder, projectSettingsFile(root), ...managedSettingsFiles()];
  const deciding = files.findLast((file) => id in ourPlugins(settingsIn(file))) ?? userSettingsFile();
  const off = switchedOffIn(deciding, `set "${id}" to true under its enabledPlugins`);
  return {
    folder: isInPlace ? join(String(source.path), relative) : String(copy.installPath),
    faults: [...(ourPlugins(settingsIn(deciding))[id] ? [] : [off]), ...offSwitches(root, cwd)],
  };
}

function inCodex(situation: Situation): Plugin | undefined {
  const file = configFile({ kind: 'user' });
  const user = configIn(file);
  const id = Object.keys(tableAt(user, 'plugins')).find((key) => key.startsWith(`${NAME}@`));
  if (!id) return undefined;
  const cache = join(codexHome(), 'plugins/cache', id.slice(NAME.length + 1), NAME);
  const versions = existsSync(cache) ? namesIn(cache) : [];
  const reviewed = Object.entries(tableAt(user, 'hooks', 'state')).filter(
    ([key, state]) => key.startsWith(`${id}:`) && tableAt(state).trusted_hash && tableAt(state).enabled !== false,
  );
  const unreviewed = {
    problem: "Codex silently skips the plugin's hooks until you have reviewed each and left it on",
    fix: 'start `codex` and trust them on its "Hooks need review" screen, or under /hooks',
  };
  return {
    folder: join(cache, versions.toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1) ?? ''),
    faults: [
      ...(tableAt(user, 'plugins', id).enabled === false ? [switchedOffIn(file, `enable [plugins."${id}"]`)] : []),
      ...(reviewed.length < codexEntries().length ? [unreviewed] : []),
      ...codexFaults(situation),
    ],
  };
}

function inGemini(situation: Situation): Plugin | undefined {
  const store = join(settingsFolder({ kind: 'user' }), 'extensions');
  const copy = join(store, NAME);
  if (!existsSync(copy)) return undefined;
  const { type, source } = settingsIn(join(copy, '.gemini-extension-install.json'));
  const file = join(store, 'extension-enablement.json');
  // Each rule is a folder, with `*` for those below it and `!` for off. The last that fits decides.
  const rule = [tableAt(settingsIn(file), NAME).overrides ?? []]
    .flat()
    .map(String)
    .findLast((text) => {
      const [here, folder] = [join(situation.cwd, '/'), text.replace(/^!|\*$/g, '')];
      return text.endsWith('*') ? here.startsWith(folder) : here === folder;
    });
  const off = switchedOffIn(file, `run \`gemini extensions enable ${NAME}\``);
  return {
    folder: type === 'link' ? String(source) : copy,
    faults: [...(rule?.startsWith('!') ? [off] : []), ...switchedOff(situation)],
  };
}

export const FIND_PLUGIN: Record<string, (situation: Situation) => Plugin | undefined> = {
  'claude-code': inClaudeCode,
  codex: inCodex,
  gemini: inGemini,
};
