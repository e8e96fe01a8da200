import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageRoot } from '../platform/places.js';
import { hookCommand, SCRIPTS } from './hook-command.js';
import type { Fault, Installer, Scope, Situation } from './installer.js';
import { asOwnFile } from './wiring.js';

const AGENT = 'opencode';

function configFolder(scope: Scope): string {
  if (scope.kind === 'project') return join(scope.root, '.opencode');
  return resolve(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
}

/** A whole copy, not an import of ours: OpenCode would skip the plugin if the package went missing. */
function pluginText(): string {
  const hooks = join(packageRoot(), 'hooks');
  const plugin = readFileSync(join(hooks, 'opencode', 'plugin.js'), 'utf8');
  return plugin.replace("'/hooks/universal'", () => JSON.stringify(join(hooks, 'universal')));
}

function isOn(variable: string): boolean {
  return /^(?:1|true|yes|on|y)$/i.test(process.env[variable] ?? '');
}

function faults({ scopes }: Situation): Fault[] {
  const found: Fault[] = [];
  if (isOn('OPENCODE_PURE'))
    found.push({ problem: 'OPENCODE_PURE is set, so OpenCode loads no plugins', fix: 'unset it' });
  if (isOn('OPENCODE_DISABLE_PROJECT_CONFIG') && scopes.every(({ kind }) => kind === 'project'))
    found.push({
      problem: "OPENCODE_DISABLE_PROJECT_CONFIG is set, so OpenCode skips the project's plugins",
      fix: 'unset it, or run `devops init --agent opencode --user`',
    });
  return found;
}

export const opencode: Installer = {
  name: AGENT,
  title: 'OpenCode',
  programs: ['opencode'],
  traces: (scope) => [configFolder({ kind: 'user' }), configFolder(scope)],
  wiring: (scope) => [asOwnFile(join(configFolder(scope), 'plugins', 'devops.js'), pluginText())],
  faults,
  limits: [
    'No plugin runs under `opencode --pure`.',
    'OpenCode cannot ask about one call, so each question is held for `devops approve`.',
    'Attached files and the shell snippets of custom commands are scanned, but not sealed. A snippet cannot be stopped.',
    'Skills, MCP tool descriptions and MCP server instructions are unseen.',
  ],
  probe: (_scope, { session, cwd, command }) => ({
    command: hookCommand(SCRIPTS.preTool, AGENT),
    event: { directory: cwd, sessionID: session, input: { tool: 'bash' }, output: { args: { command } } },
    isRefusal: ({ status }) => status !== 0,
  }),
};
