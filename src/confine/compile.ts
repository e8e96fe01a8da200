import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { execaSync } from 'execa';
import type { ConfinementRules } from '../config/confinement.js';
import { withoutHosts } from '../config/egress.js';
import { npmRegistryAddresses } from '../config/npm-registry.js';
import { isInside, isSystemsCredential } from '../effects/paths.js';
import { isSecretName } from '../effects/unknown.js';
import type { Context } from '../guard/context.js';
import { realPath, statOf } from '../platform/read.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { findSecrets } from '../text/secrets.js';
import { existing, ownCredentials, projectCredentials } from './find.js';

/** Our policy as any sandbox needs it. Paths are real and absolute. */
export interface Confinement {
  root: string;
  /** As in the egress list, some with a port. */
  hosts: string[];
  /** The same, by what they take. */
  lists: { open: readonly string[]; read: string[]; registries: string[] };
  writable: string[];
  readOnly: string[];
  hidden: string[];
  /** The hidden paths that `readable` would open. */
  openable: string[];
  /** The names of the variables to withhold. */
  secrets: string[];
}

/** The lines that git prints, or none. */
export function gitSays(root: string, ...args: string[]): string[] {
  const result = execaSync('git', ['-c', 'core.fsmonitor=false', ...args], { cwd: root, reject: false });
  return result.exitCode === 0 ? result.stdout.split(args.includes('-z') ? '\0' : '\n').filter(Boolean) : [];
}

/** Sorted, and without those that another one covers. */
function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean => path !== '/' && (all.has(dirname(path)) || isCovered(dirname(path)));
  return [...all].filter((path) => !isCovered(path)).sort();
}

export function isUnder(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => isInside(path, folder));
}

/** A variable that is not set gives no path, and one such as KUBECONFIG gives several. */
function pathsOf(typed: readonly string[], home: string, root: string): string[] {
  return typed.flatMap((path) => {
    const [, name, rest = ''] = /^\$\{?(\w+)\}?(.*)/.exec(path) ?? [];
    const values = name ? (process.env[name] ?? '').split(':').filter(Boolean) : [path];
    return values.map((value) =>
      realPath(
        resolve(
          root,
          (value + rest).replace(/^~(?=\/|$)/, () => home),
        ),
      ),
    );
  });
}

export function secretsAmong(rules: ConfinementRules, variables: Record<string, unknown>): string[] {
  const isSecret = ([name, value]: [string, unknown]): boolean =>
    isSecretName(name.toUpperCase()) || findSecrets(String(value)).length > 0;
  // The sandbox puts its own proxy in these.
  const found = Object.entries(variables).filter((entry) => !/_proxy$/i.test(entry[0]) && isSecret(entry));
  return [...found.map(([name]) => name), ...rules.secret_variables.filter((name) => name in variables)].filter(
    (name) => !rules.kept_variables.includes(name),
  );
}

/** An operator's key and passphrase, where they are kept outside our own folders. */
function operatorFiles(): string[] {
  return [process.env.DEVOPS_OPERATOR_KEY, process.env.DEVOPS_PASSPHRASE_FILE]
    .flatMap((file) => (file ? realPath(resolve(file)) : []))
    .filter((path) => statOf(path)?.isFile());
}

/** What git runs or obeys outside the sandbox. Husky's hooks call the scripts in the folder above theirs. */
function gitControls(root: string): string[] {
  const flags = ['--git-dir', '--git-common-dir', '--git-path', 'hooks'];
  const [own, common, hooks] = gitSays(root, 'rev-parse', ...flags).map((path) => resolve(root, path));
  if (!own || !common || !hooks) return [];
  const included = gitSays(root, 'config', '-z', '--show-origin', '--list')
    .flatMap((field) => /^file:(.+)/s.exec(field)?.[1] ?? [])
    .map((file) => resolve(root, file));
  const inside = ['modules/*/config', 'modules/*/hooks', 'worktrees/*/commondir', 'worktrees/*/config.worktree'];
  return [
    ...(own === join(root, '.git') ? [] : [join(root, '.git')]),
    join(common, 'config'),
    join(common, 'hooks'),
    // This one would send git to another folder for its settings.
    join(own, 'commondir'),
    join(own, 'config.worktree'),
    ...existing(inside, root, [common]),
    ...included,
    ...(hooks === root ? [] : [basename(hooks) === '_' ? dirname(hooks) : hooks]),
  ];
}

function refuseExposed({ store: { root }, world: { places } }: Context, writable: readonly string[]): void {
  const wide = writable.find((folder) => isInside(places.home, folder));
  if (wide) {
    throw new Problem(
      `commands could write all of ${visibleLine(wide)}, and so your shell's start-up files`,
      wide === root ? 'start in a project folder' : 'take it out of `writable` in confinement.yml',
    );
  }
  if (isUnder(realPath(places.installed), writable)) {
    throw new Problem(
      `devops is installed in ${visibleLine(places.installed)}, where a confined command could replace it`,
      'install it with `npm install -g`, then run `devops init` again',
    );
  }
}

/** A mount protects what a link leads to, but the link itself could be replaced. */
function refuseLinks(paths: readonly string[], root: string): void {
  const link = paths.find((path) => isInside(path, root) && realPath(path) !== path);
  if (link) {
    throw new Problem(
      `${visibleLine(link)} is reached through a symbolic link, which a confined command could replace`,
      'put the real file or folder there',
    );
  }
}

/** `agentFiles` are the agents' settings, which stay read-only whether or not they exist. */
export function compileConfinement(context: Context, cwd: string, agentFiles: readonly string[]): Confinement {
  const { store, config, world } = context;
  const { root, repository } = store;
  const { home, userState, userConfig, installed } = world.places;
  const { removedHosts = [], hidden: fixed = [] } = config.floor?.confined ?? {};
  const open = (hosts: readonly string[]): string[] => withoutHosts(hosts, removedHosts);
  const rules = { ...config.confinement, hosts: open(config.confinement.hosts) };
  const paths = (typed: readonly string[]): string[] => pathsOf(typed, home, root);
  const writable = outermost([root, repository, ...paths(rules.writable)]);
  refuseExposed(context, writable);

  const tracked = gitSays(root, 'ls-files', '-z', '--recurse-submodules').map((name) => join(root, name));
  const found = [...ownCredentials(world), ...projectCredentials(world, root, new Set(tracked))];
  const readable = paths(rules.readable);
  const isShown = (path: string): boolean =>
    isUnder(path, readable) && !isUnder(path, paths(fixed)) && !isSystemsCredential(world, path);
  const credentials = [...found.map((path) => realPath(path)), ...paths(rules.hidden)];
  const states = [root, dirname(repository)].map((folder) => join(folder, '.workflow/state'));
  const ours = [
    userState,
    userConfig,
    ...operatorFiles(),
    ...states.filter((state, index) => index === 0 || existsSync(state)),
  ];
  const hidden = outermost([
    ...ours,
    ...credentials.filter((path) => !isShown(path) && !isInside(root, path) && !path.startsWith('/dev/')),
  ]);

  const policies = world.policyPaths.flatMap((name) => ['.yml', '.yaml', '.d'].map((ending) => name + ending));
  const settings = [
    join(root, '.workflow'),
    ...agentFiles,
    ...existing(policies, home, [root]),
    ...existing([...world.paths.guard_settings, '.mcp.json'], home, [home, root, cwd]),
  ];
  refuseLinks(settings, root);
  // A client starts what these name, outside the sandbox. People often link one to another, so that is not refused.
  settings.push(...existing(world.paths.mcp_settings, home, [home, root, cwd]));
  const readOnly = [...settings, ...gitControls(root), installed, process.execPath, ...paths(rules.read_only)];

  if (config.floor) readOnly.push(config.floor.root);

  // A sandbox sees no paths, so an entry with one would open its whole host.
  const whole = config.egress.filter((entry) => !entry.includes('/'));
  const registries = open([...npmRegistryAddresses(home).map((address) => `=${address}`), ...rules.registries]);
  const read = [...open(whole), ...registries];
  return {
    root,
    hosts: [...new Set([...read, ...rules.hosts])],
    lists: { open: rules.hosts, read, registries },
    // A sandbox would show a hidden path again for being writable.
    writable: writable.filter((path) => path === root || !isUnder(path, hidden)),
    readOnly: outermost(readOnly.map((path) => realPath(path))).filter((path) => !isUnder(path, hidden)),
    hidden,
    openable: hidden.filter((path) => !ours.includes(path)),
    secrets: secretsAmong(rules, process.env).sort(),
  };
}
