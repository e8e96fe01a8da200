import { join } from 'node:path';
import { diagnose } from '../agents/install/diagnose.js';
import type { Fault, Installer } from '../agents/install/installer.js';
import { type Ignored, loadConfig, strayUserFiles } from '../config/load.js';
import { userConfigDir } from '../config/places.js';
import { attempt } from '../guard/context.js';
import { lastFired } from '../state/fired.js';
import { projectKey, userSecret } from '../state/keys.js';
import { visibleLine } from '../text/display.js';
import { thisProject } from './input.js';
import { paint } from './output.js';

export interface AgentHealth {
  agent: string;
  title: string;
  protected: boolean;
  /** How we tested our support for it. */
  tested: 'real-agent' | 'documented-format';
  installed: string[];
  faults: Fault[];
  steps: string[];
  last_fired: Record<string, string>;
  limits: readonly string[];
}

/** What `doctor` reports, and `init` ends with. */
export interface Health {
  protected: boolean;
  mode: string;
  agents: AgentHealth[];
  /** Those that concern every agent. */
  faults: Fault[];
  ignored: Ignored[];
}

/** The file that chose audit mode. */
function modeFile(root: string): string {
  const isUsers = attempt({}, () => loadConfig([]))?.settings.mode === 'audit';
  return join(isUsers ? userConfigDir() : root, 'governance/guard.yml');
}

export function checkHealth(installers: readonly Installer[]): Health {
  const context = thisProject();
  const { store, config } = context;
  const ignored = [...config.ignored, ...(attempt(context, strayUserFiles) ?? [])];
  // State that does not exist yet is made by the first hook, not by a check.
  if (attempt(context, () => store.project.stat('session-key'))) {
    attempt(context, () => {
      projectKey(store);
      userSecret(store);
      for (const folder of [store.project, store.user]) {
        folder.replace('doctor', '');
        folder.remove('doctor');
      }
    });
  }
  const agents = installers.map((installer): AgentHealth => {
    const { name, title, limits } = installer;
    const last_fired = attempt(context, () => lastFired(store, name)) ?? {};
    const hasFired = Object.keys(last_fired).length > 0;
    const { scopes, faults, steps } = diagnose(installer, { cwd: process.cwd(), root: store.root, hasFired });
    return {
      agent: name,
      title,
      protected: faults.length === 0,
      tested: installer.isFromDocs ? 'documented-format' : 'real-agent',
      installed: scopes.map(({ kind }) => kind),
      faults,
      steps,
      last_fired,
      limits,
    };
  });
  const { mode, onError } = config.settings;
  const faults: Fault[] = [
    ...(context.problem
      ? [
          {
            problem: `${onError === 'pass' ? 'Calls may pass unchecked' : 'Everything but reading is refused'}: ${context.problem.message}`,
            fix: context.problem.fix,
          },
        ]
      : []),
    ...(mode === 'audit'
      ? [
          {
            problem: 'The mode is audit, so nothing is stopped',
            fix: `set \`mode: balanced\` in ${modeFile(store.root)}`,
          },
        ]
      : []),
    ...(agents.length === 0
      ? [{ problem: 'No coding agent was found', fix: 'install one, or run `devops init --agent NAME`' }]
      : []),
  ];
  return { protected: faults.length === 0 && agents.every((agent) => agent.protected), mode, agents, faults, ignored };
}

function faultLines({ problem, fix }: Fault): string[] {
  return [`  ${paint.red('x')} ${visibleLine(problem)}`, `    Fix: ${visibleLine(fix)}`];
}

function agentLines(agent: AgentHealth, withLimits: boolean): string[] {
  const fired = Object.entries(agent.last_fired).map(
    ([hook, time]) => `${hook} ${time.slice(0, 16).replace('T', ' ')}`,
  );
  const verdict = agent.protected ? paint.green('protected') : paint.red('NOT protected');
  return [
    `${paint.bold(agent.title)}: ${verdict}${agent.installed.length > 0 ? ` (${agent.installed.join(' and ')} hooks)` : ''}`,
    ...agent.faults.flatMap(faultLines),
    ...agent.steps.map((step) => `  Left to you: ${visibleLine(step)}`),
    ...(agent.tested === 'documented-format'
      ? ['  Tested on its documented format only, never with the agent itself.']
      : []),
    ...(agent.installed.length === 0
      ? []
      : [
          `  ${fired.length > 0 ? `Last fired here (UTC): ${visibleLine(fired.join(', '))}` : 'Not yet fired in this project: start a new session.'}`,
        ]),
    ...(withLimits ? agent.limits.map((limit) => paint.dim(`  - ${limit}`)) : []),
  ];
}

export function printHealth(health: Health, withLimits: boolean): void {
  const lines = [
    ...health.agents.flatMap((agent) => agentLines(agent, withLimits)),
    ...(health.faults.length > 0 ? [paint.bold('The guard itself'), ...health.faults.flatMap(faultLines)] : []),
    ...health.ignored.map(({ file, what, fix }) => visibleLine(`Ignored policy: ${what} in ${file}. Fix: ${fix}.`)),
  ];
  console.log(
    `${lines.join('\n')}\n\n${health.protected ? paint.green(`The guard is on, in ${health.mode} mode.`) : paint.red('You are not fully protected until the fixes above are made.')}`,
  );
}
