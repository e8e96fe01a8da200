import { join } from 'node:path';
import { BrokenFloor } from '../config/floor.js';
import { type Ignored, loadConfig, strayUserFiles, systemConfig } from '../config/load.js';
import { canConfine } from '../confine/sandboxes.js';
import { type LiveSession, liveSessions } from '../confine/sessions.js';
import { brokenScripts, diagnose } from '../install/diagnose.js';
import type { Fault, Installer } from '../install/installer.js';
import { isOnThisMachine } from '../install/installers.js';
import { withLayers } from '../install/layers.js';
import type { Client } from '../install/mcp/clients.js';
import { systemConfigDir, userConfigDir } from '../platform/places.js';
import { lastFired } from '../state/fired.js';
import { projectKey, userSecret } from '../state/keys.js';
import { storedPermissions } from '../state/permissions.js';
import { describeSession, type Namer, sessionNamer } from '../state/session-names.js';
import type { Store } from '../state/store.js';
import { telemetryTrouble } from '../telemetry/observer.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { thisProject } from './input.js';
import { floorFaults, type LayerHealth, layerLines, layersOf } from './layers.js';
import { type McpHealth, mcpHealth, mcpLines } from './mcp-health.js';
import { localTime, paint } from './output.js';
import { withProgressSync } from './progress.js';
import { legendFor } from './words.js';

/** For each agent, the newest ones. A session that was killed counts as live for a day. */
const SESSIONS_SHOWN = 10;

export interface AgentHealth {
  agent: string;
  title: string;
  protected: boolean;
  /** It is on this machine, or has fired a hook here. */
  found: boolean;
  /** The person said that they use it, whether or not it was found. */
  named: boolean;
  /** The team's hooks work, but are for someone else's agent, so its faults are not this person's to fix. */
  team_only: boolean;
  /** How we tested our support for it. */
  tested: 'real-agent' | 'documented-format';
  installed: string[];
  /** Who can switch each layer off, a sentence each. */
  enforcement: string[];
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
  layers: LayerHealth[];
  sessions: LiveSession[];
  mcp: McpHealth;
}

/** The file that chose audit mode. */
function modeFile(root: string): string {
  if (tried(systemConfig).value?.settings.mode === 'audit') return join(systemConfigDir(), 'governance/guard.yml');
  const isUsers = tried(() => loadConfig([])).value?.settings.mode === 'audit';
  return join(isUsers ? userConfigDir() : root, 'governance/guard.yml');
}

function tryState(store: Store): void {
  storedPermissions(store, 'restricting');
  // State that does not exist yet is made by the first hook, not by a check.
  if (!store.project.stat('session-key')) return;
  projectKey(store);
  userSecret(store);
  for (const folder of [store.project, store.user]) {
    folder.replace('doctor', '');
    folder.remove('doctor');
  }
}

/** With `areNamed`, the person says that they use these agents, whether or not we can find them. */
export function checkHealth(
  installers: readonly Installer[],
  clients: readonly Client[] = [],
  areNamed = false,
): Health {
  const context = thisProject();
  const { store, config } = context;
  const stray = tried(strayUserFiles);
  const ignored = [...config.ignored, ...(stray.value ?? []), ...telemetryTrouble(context)];
  const state = tried(() => tryState(store));
  const fired = installers.map(({ name }) => tried(() => lastFired(store, name)));
  const live = tried(() => liveSessions(context));
  const sessions = live.value ?? [];
  const fault = [context, stray, state, ...fired, live].find((step) => step.fault)?.fault;
  const { mode, onError } = config.settings;
  const mcp = mcpHealth(clients, context);
  const faults: Fault[] = [
    ...brokenScripts(),
    ...floorFaults(context),
    ...(fault
      ? [
          {
            problem: `${onError === 'pass' ? 'Calls may pass unchecked' : `Everything${fault instanceof BrokenFloor ? '' : ' but reading'} is refused`}: ${fault.message}`,
            fix: fault.fix,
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
    ...(installers.length === 0 && !mcp.servers.some(({ state }) => state === 'wrapped')
      ? [{ problem: 'No coding agent was found', fix: 'install one, or run `devops init --agent NAME`' }]
      : []),
  ];
  const agents = installers.map((installer, index): AgentHealth => {
    const { name, title, limits } = installer;
    const last_fired = fired[index]?.value ?? {};
    const place = { cwd: process.cwd(), root: store.root, hasFired: Object.keys(last_fired).length > 0 };
    const own = withProgressSync((progress) => {
      progress.showNow(`agent ${index + 1} of ${installers.length}: checking ${title}`);
      const diagnosis = diagnose(installer, place);
      return { ...withLayers(installer, place, diagnosis), areHooksSound: diagnosis.areHooksSound === true };
    });
    const found = place.hasFired || isOnThisMachine(installer);
    return {
      agent: name,
      title,
      protected: faults.length + own.faults.length === 0,
      found,
      named: areNamed,
      team_only: !found && !areNamed && own.areHooksSound && own.installed.includes('team'),
      tested: installer.isFromDocs ? 'documented-format' : 'real-agent',
      installed: own.installed,
      enforcement: own.enforcement,
      faults: own.faults,
      steps: own.steps,
      last_fired,
      limits,
    };
  });
  return {
    protected: faults.length === 0 && agents.every((agent) => agent.protected || agent.team_only),
    mode,
    agents,
    faults,
    ignored,
    layers: layersOf(context),
    sessions,
    mcp,
  };
}

export function faultLines({ problem, fix }: Fault): string[] {
  return [`  ${paint.red('x')} ${visibleLine(problem)}`, `    Fix: ${visibleLine(fix)}`];
}

/** Hooks that fired in the same minute share one time, the latest first. */
function firedLine(times: AgentHealth['last_fired']): string {
  const minuteOf = (time: string): string => localTime(time).slice(0, 16);
  const hooksAt = (minute: string): string[] =>
    Object.entries(times).flatMap(([hook, time]) => (minuteOf(time) === minute ? hook : []));
  const minutes = [...new Set(Object.values(times).map(minuteOf))].sort().reverse();
  return `  Last fired: ${visibleLine(minutes.map((minute) => `${minute} ${hooksAt(minute).join(', ')}`).join('; '))}`;
}

function hasFired(agent: AgentHealth): boolean {
  return Object.keys(agent.last_fired).length > 0;
}

function sessionLine({ id, agent, confined }: LiveSession, nameOf: Namer): string {
  const state = confined ? paint.green('confined') : 'not confined';
  const advice = !confined && canConfine(agent) ? ' (`devops run` starts one that is)' : '';
  return `  ${describeSession(nameOf(id))}: ${state}${advice}`;
}

function checkAgain(isDoctor: boolean): string {
  return isDoctor ? 'run this check again' : 'run `devops doctor`';
}

function agentLines(agent: AgentHealth, sessions: readonly LiveSession[], isDoctor: boolean, nameOf: Namer): string[] {
  const title = paint.bold(agent.title);
  if (agent.team_only)
    return [
      `${title}: not found on this machine. The team's hooks are ready; if you install it, ${checkAgain(isDoctor)}.`,
    ];
  const good =
    agent.found || agent.named ? paint.green('protected') : 'hooks are ready, but it was not found on this machine';
  const verdict = `${title}: ${agent.protected ? good : paint.red('NOT protected')}`;
  if (agent.installed.length === 0) return [verdict, ...agent.faults.flatMap(faultLines)];
  const facts = [
    `${agent.installed.join(' and ')} hooks`,
    ...(hasFired(agent) ? [] : ['not yet fired here']),
    ...(agent.named && !agent.found ? ['the agent was not found on this machine'] : []),
    ...(agent.tested === 'documented-format' ? ['tested on its documented format only'] : []),
  ];
  return [
    `${verdict} (${facts.join('; ')})`,
    ...agent.faults.flatMap(faultLines),
    ...agent.steps.map((step) => `  Left to you: ${visibleLine(step)}`),
    ...(hasFired(agent) ? [firedLine(agent.last_fired)] : []),
    ...sessions
      .filter((session) => session.agent === agent.agent)
      .slice(-SESSIONS_SHOWN)
      .map((session) => sessionLine(session, nameOf)),
    ...(isDoctor ? agent.enforcement.map((sentence) => `  Who can switch it off: ${visibleLine(sentence)}`) : []),
    ...(isDoctor ? agent.limits.map((limit) => paint.dim(`  Limit: ${limit}`)) : []),
  ];
}

function closing({ protected: isProtected, mode, agents }: Health, isDoctor: boolean): string {
  if (!isProtected) return paint.red('You are not fully protected until the fixes above are made.');
  if (agents.length > 0 && !agents.some(({ found, named }) => found || named))
    return `The guard is set up, in ${mode} mode. Install your agent and start a session, then ${checkAgain(isDoctor)}.`;
  const next =
    agents.length === 0 || agents.some(hasFired)
      ? ''
      : ` Start a new session of your agent, then ${checkAgain(isDoctor)} to see that the hooks fired.`;
  return paint.green(`The guard is on, in ${mode} mode.`) + next;
}

export function printHealth(health: Health, isDoctor: boolean): void {
  const nameOf = sessionNamer(thisProject().store);
  const lines = [
    ...health.agents.flatMap((agent) => agentLines(agent, health.sessions, isDoctor, nameOf)),
    ...mcpLines(health.mcp),
    ...layerLines(health.layers),
    ...(health.faults.length > 0 ? [paint.bold('The guard itself'), ...health.faults.flatMap(faultLines)] : []),
    ...health.ignored.map(({ file, what, fix }) => visibleLine(`Not in force: ${what} in ${file}. Fix: ${fix}.`)),
  ];
  const legend = legendFor(lines);
  if (legend.length > 0) lines.push('', paint.dim('Words used above'), ...legend);
  console.log(`${lines.join('\n')}\n\n${closing(health, isDoctor)}`);
}
