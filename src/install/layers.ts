import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { tried } from '../text/outcome.js';
import { shellWord } from '../text/shell-word.js';
import { canRun, type Diagnosis, probe, settingsIn } from './diagnose.js';
import { namesHooks, readExact } from './files.js';
import { isTeam, SCRIPTS } from './hook-command.js';
import type { Fault, Installer, Situation } from './installer.js';
import { MANAGED, managedWiring } from './managed/agents.js';
import { flawAt, flawInInstall } from './managed/ownership.js';
import { HOOK_FILES, pluginHooks } from './plugins/files.js';
import { FIND_PLUGIN } from './plugins/installed.js';

/** One place that wires our hooks into an agent, besides those that `init` writes for a user. */
interface Layer {
  kind: 'plugin' | 'managed';
  /** Why it does not guard. */
  faults: Fault[];
  /** Those of them that make it refuse honest calls, whatever the other layers do. */
  broken: Fault[];
  /** Who can switch it off. */
  sentence: string;
}

export interface Layered {
  installed: string[];
  faults: Fault[];
  steps: string[];
  enforcement: string[];
}

type Place = Omit<Situation, 'scopes'>;

/** The copy of the package whose scripts a managed file names. It need not be the one that runs `doctor`. */
const NAMED_COPY = /\$PATH\\" '?(\/.*?)\/hooks\/universal\/pre-tool\//;

/** Tries another copy's scripts as `doctor` tries ours. */
function tryCopy(installer: Installer, folder: string, cwd: string, fix: string): Fault[] {
  const scriptOf = (script: string): string => join(folder, 'hooks/universal', script);
  const missing = Object.values(SCRIPTS)
    .map(scriptOf)
    .find((file) => !canRun(file));
  if (missing) return [{ problem: `${missing} is missing or cannot be run`, fix }];
  const command = `${shellWord(scriptOf(SCRIPTS.preTool))} ${installer.name}`;
  // Windsurf's events name no workspace: that is where the hook runs.
  const inCopy: Installer['probe'] = (scope, call) => ({
    ...installer.probe(scope, call),
    command: `cd ${shellWord(call.cwd)} && ${command}`,
  });
  return probe({ ...installer, probe: inCopy }, { kind: 'project', root: cwd }, cwd).map(({ problem }) => ({
    problem,
    fix,
  }));
}

function pluginLayer(installer: Installer, place: Place): Layer[] {
  const plugin = FIND_PLUGIN[installer.name]?.({ ...place, scopes: [] });
  if (!plugin) return [];
  const fix = 'install the plugin again, from a built package';
  const file = join(plugin.folder, HOOK_FILES[installer.name] ?? '');
  const broken = isDeepStrictEqual(settingsIn(file), pluginHooks(installer))
    ? tryCopy(installer, plugin.folder, place.cwd, fix)
    : [{ problem: `${file} is missing, altered or from another version`, fix }];
  const sentence = `The plugin runs from ${plugin.folder}. Your settings or a project's can switch it off.`;
  return [
    { kind: 'plugin', faults: [...plugin.faults, ...broken], broken: plugin.faults.length > 0 ? [] : broken, sentence },
  ];
}

function managedLayer(installer: Installer, place: Place, top: string, owner: number): Layer[] {
  const [managed, file] = [MANAGED[installer.name], managedWiring(installer, top)?.file];
  if (!managed || !file || !namesHooks(file)) return [];
  const text = readExact(file) ?? '';
  const fix = 'have an administrator run `devops init --managed` again';
  const copy = NAMED_COPY.exec(text)?.[1] ?? '';
  const node = /PATH='?(\/.*?)'?:\\"\$PATH/.exec(text)?.[1] ?? '';
  const isCurrent = tried(() => managedWiring(installer, top, { copy, node })?.edit.add(text, {}).text === text).value;
  const broken = isCurrent
    ? tryCopy(installer, copy, place.cwd, fix)
    : [{ problem: `The hooks in ${file} are incomplete, altered or from another version`, fix }];
  const faults = [...broken, ...(managed.faults?.({ ...place, scopes: [] }) ?? [])];
  const flaw = flawAt(file, owner) ?? (isCurrent ? flawInInstall(copy, owner) : undefined);
  const strength = flaw
    ? `do not bind users, because ${flaw}`
    : managed.isFirm
      ? "stay on whatever a user's or a project's settings say"
      : 'are weakly enforced';
  const sentence = `The managed hooks in ${file} ${strength}. ${managed.gap}`;
  return [{ kind: 'managed', faults, broken, sentence }];
}

/** Adds the plugin and the managed settings to what is known of `init`'s hooks. `top` stands for `/`. */
export function withLayers(installer: Installer, place: Place, own: Diagnosis, top = '/', owner = 0): Layered {
  const layers = [...managedLayer(installer, place, top, owner), ...pluginLayer(installer, place)];
  const isSound = ({ faults }: Layer): boolean => faults.length === 0;
  const isWired = own.scopes.length > 0;
  const ownFaults = isWired || layers.length === 0 ? own.faults : [];
  // A layer that is off costs nothing while another guards. Hooks of `init` that are broken refuse calls regardless.
  const isGuarded = layers.some(isSound) || (isWired && ownFaults.length === 0);
  const merelyOff =
    layers.some(isSound) && isWired ? tried(() => installer.faults({ ...place, scopes: own.scopes })).value : [];
  const all = [
    ...new Map([...ownFaults, ...layers.flatMap(({ faults }) => faults)].map((f) => [f.problem, f])).values(),
  ];
  const isFatal = (fault: Fault): boolean =>
    !isGuarded ||
    layers.some(({ broken }) => broken.includes(fault)) ||
    (ownFaults.some(({ problem }) => problem === fault.problem) &&
      !merelyOff?.some(({ problem }) => problem === fault.problem));
  const installed = [
    ...own.scopes.map((scope) => (isTeam(scope) ? 'team' : scope.kind)),
    ...layers.map(({ kind }) => kind),
  ];
  const unmanaged = MANAGED[installer.name]
    ? 'No managed hooks: you or a project can switch the guard off. `devops init --managed` is for administrators.'
    : `${installer.title} has no system-wide hooks: nothing keeps you or a project from switching the guard off.`;
  return {
    installed,
    faults: all.filter(isFatal),
    steps: [
      ...own.steps,
      ...all
        .filter((fault) => !isFatal(fault))
        .map(({ problem, fix }) => `Another layer guards you, but: ${problem}. Fix: ${fix}.`),
    ],
    enforcement: [...layers.map(({ sentence }) => sentence), ...(installed.includes('managed') ? [] : [unmanaged])],
  };
}
