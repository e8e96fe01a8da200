import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { copilotHome } from '../../agents/copilot/files.js';
import { isObject } from '../../text/json.js';
import { codexHome } from '../codex/config.js';
import { canRun, settingsIn } from '../diagnose.js';
import { settingsFile, settingsFolder } from '../gemini/wiring.js';
import type { Scope } from '../installer.js';
import { baseOf } from '../scope.js';

/** A file that lists servers. */
export interface Place {
  file: string;
  /** The keys that lead to the table of servers. */
  at: string[];
  /** Why the file is not ours to change. */
  keptBy?: string;
  /** The client's own variables in this file. */
  variables?: Record<string, string>;
}

/** How one MCP client is told of its servers. */
export interface Client {
  /** The value of `--agent`. */
  name: string;
  title: string;
  /** It has no hooks of ours, so the proxy is all that guards it. */
  isHookless?: boolean;
  places(scope: Scope): Place[];
  /** Its names for the environment, for headers, and for the `type` of a server that it starts. */
  env: string;
  headers: string;
  local: string;
  /** The program and its arguments are one list. */
  isOneList?: boolean;
  /** How it spells a variable in an entry, if it has any. The groups are its name, a default, and a bare name. */
  variable?: RegExp;
  /** It splits the command and each argument at spaces. */
  splits?: boolean;
}

const USUAL = { env: 'env', headers: 'headers', local: 'stdio', variable: /\$\{(?:env:)?([\w/]+)(?::-([^}]*))?\}/g };
const SERVERS = ['mcpServers'];
const ADMINISTRATOR = "it is an administrator's";

const xdgConfig = (): string => resolve(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'));

/** Where desktop programs keep their settings, on Linux and on macOS. */
function inApplications(name: string): string[] {
  return [xdgConfig(), join(homedir(), 'Library/Application Support')].map((folder) => join(folder, name));
}

function each(files: string[], at: string[], keptBy?: string): Place[] {
  return files.map((file) => ({ file, at, keptBy }));
}

function claudePlaces(scope: Scope): Place[] {
  const moved = process.env.CLAUDE_CONFIG_DIR;
  const own = resolve(moved || homedir(), '.claude.json');
  if (scope.kind === 'project')
    return [...each([join(scope.root, '.mcp.json')], SERVERS), ...each([own], ['projects', scope.root, ...SERVERS])];
  const { plugins } = settingsIn(resolve(moved || join(homedir(), '.claude'), 'plugins/installed_plugins.json'));
  const folders = Object.values(isObject(plugins) ? plugins : {})
    .flat()
    .flatMap((plugin) => (isObject(plugin) && typeof plugin.installPath === 'string' ? plugin.installPath : []));
  const managed = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'];
  return [
    ...each([own], SERVERS),
    ...each(
      managed.map((folder) => join(folder, 'managed-mcp.json')),
      SERVERS,
      ADMINISTRATOR,
    ),
    ...folders.flatMap((folder) =>
      ['.mcp.json', '.claude-plugin/plugin.json'].map((name) => ({
        file: join(folder, name),
        // A plugin's own list may leave the outer key out.
        at: name === '.mcp.json' && !settingsIn(join(folder, name)).mcpServers ? [] : SERVERS,
        keptBy: "it is a plugin's, and an update would undo the change",
        variables: { CLAUDE_PLUGIN_ROOT: folder },
      })),
    ),
  ];
}

function geminiPlaces(scope: Scope): Place[] {
  const extensions = join(settingsFolder(scope), 'extensions');
  const moved = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH;
  const system = moved
    ? [moved]
    : ['/etc/gemini-cli/settings.json', '/Library/Application Support/GeminiCli/settings.json'];
  return [
    ...each([settingsFile(scope)], SERVERS),
    ...each(scope.kind === 'user' ? system : [], SERVERS, ADMINISTRATOR),
    ...(canRun(`${extensions}/`) ? readdirSync(extensions) : []).map((name) => ({
      file: join(extensions, name, 'gemini-extension.json'),
      at: SERVERS,
      keptBy: "it is an extension's, and an update would undo the change",
      variables: { extensionPath: join(extensions, name), '/': '/' },
    })),
  ];
}

export const CLIENTS: Client[] = [
  { ...USUAL, name: 'claude-code', title: 'Claude Code', places: claudePlaces },
  {
    ...USUAL,
    name: 'claude-desktop',
    title: 'Claude Desktop',
    variable: undefined,
    isHookless: true,
    places: ({ kind }) => each(kind === 'user' ? inApplications('Claude/claude_desktop_config.json') : [], SERVERS),
  },
  {
    ...USUAL,
    name: 'codex',
    title: 'Codex',
    variable: undefined,
    headers: 'http_headers',
    places: (scope) =>
      each([join(scope.kind === 'user' ? codexHome() : join(scope.root, '.codex'), 'config.toml')], ['mcp_servers']),
  },
  {
    ...USUAL,
    name: 'gemini',
    title: 'Gemini CLI',
    variable: /\$\{([\w/]+)(?::-([^}]*))?\}|\$(\w+)/g,
    places: geminiPlaces,
  },
  {
    ...USUAL,
    name: 'cursor',
    title: 'Cursor',
    splits: true,
    places: (scope) => each([join(baseOf(scope), '.cursor/mcp.json')], SERVERS),
  },
  {
    ...USUAL,
    name: 'vscode',
    title: 'VS Code',
    isHookless: true,
    places: (scope) =>
      each(
        scope.kind === 'user'
          ? ['Code', 'Code - Insiders'].flatMap((name) => inApplications(`${name}/User/mcp.json`))
          : [join(scope.root, '.vscode/mcp.json')],
        ['servers'],
      ),
  },
  {
    ...USUAL,
    name: 'copilot',
    title: 'Copilot CLI',
    local: 'local',
    places: (scope) =>
      each(
        [scope.kind === 'user' ? join(copilotHome(), 'mcp-config.json') : join(scope.root, '.github/mcp.json')],
        SERVERS,
      ),
  },
  {
    ...USUAL,
    name: 'opencode',
    title: 'OpenCode',
    env: 'environment',
    variable: /\{env:(\w+)\}/g,
    local: 'local',
    isOneList: true,
    places: (scope) => {
      const folders =
        scope.kind === 'user' ? [join(xdgConfig(), 'opencode')] : [scope.root, join(scope.root, '.opencode')];
      const moved = scope.kind === 'user' && process.env.OPENCODE_CONFIG ? [resolve(process.env.OPENCODE_CONFIG)] : [];
      const files = folders.flatMap((folder) => ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)));
      return each([...files, ...moved], ['mcp']);
    },
  },
];

/** `--agent` also takes the clients that have no hooks. Returns those, and the other names. */
export function withoutHookless(typed: readonly string[]): { hookless: Client[]; others: string[] } {
  const names = typed.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const hookless = CLIENTS.filter(({ name, isHookless }) => isHookless && names.includes(name));
  return { hookless, others: names.filter((name) => !hookless.some((client) => client.name === name)) };
}
