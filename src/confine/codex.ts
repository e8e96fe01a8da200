import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { codexHome, configIn, TERMINAL, tableAt } from '../install/codex/config.js';
import { projectConfigs, SYSTEM_CONFIG } from '../install/codex/faults.js';
import { codex } from '../install/codex/installer.js';
import { configFile } from '../install/codex/wiring.js';
import { readExact } from '../install/files.js';
import type { Fault } from '../install/installer.js';
import { realPath } from '../platform/read.js';
import { label } from '../text/display.js';
import { isObject, type JsonObject } from '../text/json.js';
import { type Confinement, isUnder } from './compile.js';
import { existing } from './find.js';
import { asParameters } from './git-settings.js';
import { isMacOs } from './prerequisites.js';
import {
  beforeDashes,
  domainsOf,
  ELSEWHERE,
  type Launch,
  opening,
  RESIDENT_HOSTS,
  refusedWords,
  type Sandbox,
  type Start,
} from './sandbox.js';
import { preludeVariables, scratchOf } from './scratch.js';

const FLAGS: [string, string][] = [
  [
    '--sandbox --dangerously-bypass-approvals-and-sandbox --yolo --full-auto --approve-for-me --permission-profile',
    'makes Codex drop our sandbox profile',
  ],
  ['--ignore-user-config', 'makes Codex forget that you reviewed our hooks'],
  ['--remote --cloud --env', ELSEWHERE],
  ['--cd --worktree', 'moves to another folder than the one that is confined; start there instead'],
];
const SUBCOMMANDS: [string, string][] = [
  ['agents app-server cloud exec-server mcp-server queue remote-control sandbox', ELSEWHERE],
];
const FEATURES = { hooks: true, network_proxy: true, [TERMINAL]: false };
const OUR_KEYS = new RegExp(
  `^(?:sandbox|permissions|default_permissions|approval|shell_environment_policy|hooks|projects|profile|features(?:$|\\.(?:codex_hooks|${Object.keys(FEATURES).join('|')})))`,
);

const LIMITED =
  'Codex filters requests itself: listed hosts take GET, HEAD and OPTIONS of any length, so `git fetch` over HTTPS fails inside.';
const UNLIMITED =
  'Every listed host takes uploads, since Codex cannot open only those under `hosts` in confinement.yml. Fix: empty that list, or use Claude Code.';

const valued = (short?: string) => ({ type: 'string', ...(short ? { short } : {}) }) as const;
const OPTIONS = {
  config: valued('c'),
  sandbox: valued('s'),
  cd: valued('C'),
  'ask-for-approval': valued('a'),
  profile: valued('p'),
  model: valued('m'),
  image: valued('i'),
  'output-last-message': valued('o'),
  enable: valued(),
  disable: valued(),
  'add-dir': valued(),
  'local-provider': valued(),
};

function tokensOf(args: readonly string[]) {
  return parseArgs({ args: [...beforeDashes(args)], options: OPTIONS, strict: false, tokens: true }).tokens;
}

function valuesOf(args: readonly string[], name: keyof typeof OPTIONS): string[] {
  return tokensOf(args).flatMap((token) => (token.kind === 'option' && token.name === name ? (token.value ?? []) : []));
}

/** The config files, the one that wins first. */
function layersOf({ args, cwd, context }: Start): { own: string[]; all: string[] } {
  const profiles = valuesOf(args, 'profile').map((name) => join(codexHome(), `${name}.config.toml`));
  const own = [...profiles, configFile({ kind: 'user' }), SYSTEM_CONFIG];
  return { own, all: [...projectConfigs(cwd, context.store.root), ...own] };
}

/** A rule without a decision allows. */
function allowsAny(file: string): boolean {
  const rules = (readExact(file) ?? '').replace(/^\s*#.*/gm, '').split(/\b(?:prefix|network)_rule\b/);
  return rules.slice(1).some((rule) => !/\bdecision\s*=\s*["'](?:prompt|forbidden|deny)["']\s*[,)]/.test(rule));
}

/** Codex joins these tables with ours, or with the user's profile that ours is built on, so no flag overrides them. */
function joinedKeys(file: string, own: readonly string[]): string[] {
  const layer = configIn(file);
  const isBase = (name: string): boolean =>
    name.startsWith(':') || own.some((each) => name in tableAt(configIn(each), 'permissions'));
  const proxy = Object.keys(tableAt(layer, 'features', 'network_proxy')).filter((key) => key !== 'enabled');
  const profiles = own.includes(file) ? [] : Object.keys(tableAt(layer, 'permissions')).filter(isBase);
  return [
    ...proxy.map((key) => `features.network_proxy.${label(key)}`),
    ...profiles.map((name) => `permissions.${label(name)}`),
  ];
}

function faults(start: Start): Fault[] {
  const { args } = start;
  const tokens = tokensOf(args);
  const flags = tokens.flatMap((token) => (token.kind === 'option' ? `--${token.name}` : []));
  const words = tokens.flatMap((token) => (token.kind === 'positional' ? token.value : []));
  const switched = [...valuesOf(args, 'enable'), ...valuesOf(args, 'disable')].map((name) => `features.${name}`);
  const keys = valuesOf(args, 'config').map((setting) => setting.replace(/=.*/s, '').replace(/["'\s]/g, ''));
  const policies = valuesOf(args, 'ask-for-approval').filter((policy) => policy !== 'never');
  const { own, all } = layersOf(start);
  const folders = all.map(dirname);
  return [
    ...refusedWords(flags, FLAGS),
    ...refusedWords(words.slice(0, 1), SUBCOMMANDS),
    ...[...switched, ...keys, ...policies.map(() => 'approval_policy')]
      .filter((key) => OUR_KEYS.test(key))
      .map((key) => ({ problem: `A flag sets ${key}, which confinement depends on`, fix: 'leave it out' })),
    ...all.flatMap((file) => joinedKeys(file, own).map((key) => opening(file, key))),
    ...existing(['rules/*.rules'], '', [...new Set(folders)])
      .filter(allowsAny)
      .map((file) => ({
        problem: `${file} has a rule that allows, and Codex runs such a command with our files writable`,
        fix: 'remove those rules, or give them decision="prompt"',
      })),
  ];
}

/** A profile that the user wrote is built on, and nobody's choice of read-only is undone. */
function baseOf(own: JsonObject[], all: JsonObject[]): { base: string; isReadOnly: boolean } {
  const choiceIn = (layers: JsonObject[]): unknown =>
    layers.map((layer) => layer.default_permissions ?? layer.sandbox_mode).find(Boolean);
  const parentOf = (name: string): unknown =>
    own.map((layer) => tableAt(layer, 'permissions', name).extends).find(Boolean);
  if ([own, all].some((layers) => /^:?read-only$/.test(String(choiceIn(layers)))))
    return { base: ':read-only', isReadOnly: true };
  const chosen = String(choiceIn(own));
  if (!own.some((layer) => chosen in tableAt(layer, 'permissions'))) return { base: ':workspace', isReadOnly: false };
  return { base: chosen, isReadOnly: parentOf(chosen) !== ':workspace' };
}

/** Leaving would make our own files writable and still reach no other host, so the model may not ask to. */
function approvalPolicy(own: JsonObject[], all: JsonObject[]): unknown {
  const choices = [own, all].map((layers) => layers.map((layer) => layer.approval_policy).find(Boolean));
  // A project may ask for more prompts than the user did, and never for fewer.
  const chosen = choices.includes('untrusted') ? 'untrusted' : choices[0];
  if (chosen === 'never' || chosen === 'untrusted') return chosen;
  const asked = { rules: true, mcp_elicitations: true, skill_approval: true, ...tableAt(chosen, 'granular') };
  return { granular: { ...asked, sandbox_approval: false, request_permissions: false } };
}

function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`)}}`;
}

function foldersAbove(path: string, writable: readonly string[]): string[] {
  const folder = dirname(path);
  return isUnder(folder, writable) ? [folder, ...foldersAbove(folder, writable)] : [];
}

function compile(confinement: Confinement, start: Start): Launch {
  const { hosts, writable, readOnly, hidden, secrets } = confinement;
  const { id, args, context } = start;
  const files = layersOf(start);
  const [own = [], all = []] = [files.own, files.all].map((list) => list.map(configIn));
  const { base, isReadOnly } = baseOf(own, all);
  const { domains, leftOut } = domainsOf(hosts, false);
  // Its mode holds for all hosts at once, and one that the user has opened must stay open.
  const isLimited = confinement.lists.open.every((entry) => leftOut.includes(entry));
  const each = (keys: readonly string[], value: string): JsonObject =>
    Object.fromEntries(keys.map((key) => [key, value]));
  const { home, installed, userState } = context.world.places;
  const isKept = (folder: string): boolean => [home, installed, userState].some((path) => isUnder(path, [folder]));
  const opened = [
    ...writable,
    realPath('/tmp'),
    realPath(tmpdir()),
    ...valuesOf(args, 'add-dir').map((path) => realPath(path)),
  ];
  // A folder that is named cannot be renamed, which would carry what is protected in it away from its rule.
  const pinned = [...readOnly, ...hidden].flatMap((path) => foldersAbove(path, writable));
  const filesystem = {
    // Codex keeps .git read-only unless it is named.
    ...each(isReadOnly ? [] : [...writable, scratchOf(id), context.store.repository, ...pinned], 'write'),
    ...(isKept(realPath('/tmp')) ? { ':slash_tmp': 'read' } : {}),
    ...(isKept(realPath(tmpdir())) ? { ':tmpdir': 'read' } : {}),
    ...each(
      readOnly.filter((path) => isUnder(path, opened)),
      'read',
    ),
    ...each(hidden, 'deny'),
  };
  const excluded = all.flatMap((layer) => tableAt(layer, 'shell_environment_policy').exclude ?? []);
  const ownPrelude = all.map((layer) => tableAt(layer, 'shell_environment_policy', 'set').BASH_ENV).find(Boolean);
  // Codex joins tables of one name across its files, so the profile has a name that no repository can know.
  const profile = `devops-${id}`;
  const settings = {
    default_permissions: profile,
    [`permissions.${profile}`]: {
      extends: base,
      filesystem,
      network: {
        enabled: true,
        mode: isLimited ? 'limited' : 'full',
        // On Linux a command's loopback is its own. Without this, clients take a test's own server to the proxy.
        allow_local_binding: !isMacOs(),
        dangerously_allow_all_unix_sockets: false,
        domains: { ...each(domains, 'allow'), ...each(RESIDENT_HOSTS, 'deny') },
      },
    },
    approval_policy: approvalPolicy(own, all),
    approvals_reviewer: 'user',
    'shell_environment_policy.exclude': [...new Set([...excluded, ...secrets])],
    'shell_environment_policy.set': preludeVariables(start, 'BASH_ENV', ownPrelude),
    ...Object.fromEntries(Object.entries(FEATURES).map(([name, isOn]) => [`features.${name}`, isOn])),
  };
  const overrides = Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`]);
  return {
    settings,
    leftOut,
    unfiltered: isLimited ? LIMITED : UNLIMITED,
    args: () => ['--no-daemon', ...overrides, ...args],
  };
}

export const codexSandbox: Sandbox = {
  installer: codex,
  oldestVersion: '0.177.3',
  marker: 'CODEX_PERMISSION_PROFILE',
  settingsFiles: ['.claude', '.codex'],
  placeholders: ['.agents', '.aws', '.git'],
  faults,
  // Its own filter, where the user has it on, drops each variable with KEY in its name.
  gitSetting: (key, value) => asParameters(`${key}=${value}`),
  compile,
};
