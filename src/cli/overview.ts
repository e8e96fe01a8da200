import { isInsideSandbox } from '../confine/sandboxes.js';
import type { Fault } from '../install/installer.js';
import { CLIENTS } from '../install/mcp/clients.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import type { Problem } from '../text/problem.js';
import { agentsInUse } from './chosen-agents.js';
import { claimsElsewhere } from './elsewhere.js';
import { type AgentHealth, checkHealth, faultLines, type Health } from './health.js';
import { thisProject } from './input.js';
import { scopeOf } from './install-report.js';
import { paint } from './output.js';
import { gatherStatus, type Status } from './status.js';

const FAULTS_SHOWN = 3;
const LEFT_OPEN = 'Something from earlier was never answered. `devops status` shows it.';

const next = (command: string, why: string): string => `Next: ${paint.cyan(command)}  (${why})`;
const titles = (agents: readonly AgentHealth[]): string => agents.map(({ title }) => title).join(', ');
const counted = (count: number, one: string): string => `${count} ${one}${count === 1 ? '' : 's'}`;

function broken(faults: readonly Fault[], root: string): string[] {
  const more = faults.length - FAULTS_SHOWN;
  return [
    paint.red(`The guard needs attention in ${root}.`),
    ...faults.slice(0, FAULTS_SHOWN).flatMap(faultLines),
    ...(more > 0 ? [`  and ${more} more`] : []),
    next('devops doctor', 'checks everything, and names each fix'),
  ];
}

/** Counts only: an agent may run this, and `status` has the details. */
function waiting({ claims, findings, mcp_changes: changes, sessions, control }: Status): string[] {
  const isHalted = control?.halt !== undefined || sessions.some(({ live, halt }) => live && halt);
  const unread = findings.filter(({ unscanned }) => unscanned).length;
  const orClear = findings.length > 0 ? '; if the suspect text is harmless, run `devops clear` first' : '';
  const rows = [
    [claims.length, 'stopped call', 'devops approve', `shows each call, and asks you${orClear}`],
    [unread, 'unscanned output', 'devops status', 'shows which, and how to go on'],
    [
      findings.length - unread,
      'suspected prompt injection',
      'devops status',
      'shows the text, and how to clear a false alarm',
    ],
    [changes.length, 'changed or suspect MCP tool', 'devops mcp review', 'shows each, and asks you'],
    [Number(isHalted), 'stop or pause by the owner', 'devops status', 'shows which sessions, and how to lift it'],
  ] as const;
  const open = rows.filter(([count]) => count > 0);
  if (!open[0]) return [];
  return [
    paint.yellow(`Waiting for you: ${open.map(([count, what]) => counted(count, what)).join(', ')}.`),
    next(open[0][2], open[0][3]),
  ];
}

/** Such as a team's rules that this person has not accepted yet. */
function uncounted({ ignored }: Health): string[] {
  const fixes = [...new Set(ignored.map(({ fix }) => fix))];
  if (fixes.length === 0) return [];
  return [
    visibleLine(
      `Not in force: ${counted(ignored.length, 'setting')}, which \`devops status\` lists. Fix: ${fixes.join('; ')}.`,
    ),
  ];
}

function notSetUp({ agents }: Health, root: string): string[] {
  return [
    `The guard is not set up in ${root}.`,
    next('devops init', agents.length > 0 ? `guards ${titles(agents)} here` : 'guards your coding agent here'),
    'To watch it stop an attack first: devops demo',
  ];
}

function quiet({ agents, mode, mcp }: Health, root: string): string[] {
  const guarded = agents.filter(({ installed }) => installed.length > 0);
  const others = agents.filter((agent) => !guarded.includes(agent));
  const servers = mcp.servers.filter(({ state }) => state === 'wrapped').length;
  const whom = [titles(guarded), servers > 0 && counted(servers, 'MCP server')].filter(Boolean).join(' and ');
  const isUnproven = guarded.length > 0 && guarded.every(({ last_fired }) => Object.keys(last_fired).length === 0);
  const on = `${paint.green(`The guard is on in ${root}`)}, for ${whom}, in ${mode} mode. Nothing waits for you.`;
  if (others.length > 0) return [on, next('devops init', `also guards ${titles(others)}`)];
  if (guarded.length > 0 && !guarded.some(({ found }) => found))
    return [on, 'Next: install your agent, which was not found on this machine, and start a session here.'];
  if (isUnproven) return [on, 'Next: start a new session of your agent here. The guard has not seen one yet.'];
  return [on, 'Next: work as usual. To see what your agent has read and done: devops log'];
}

function describe(): string[] {
  if (isInsideSandbox())
    return [
      "This is inside the sandbox of `devops run`, where the guard's state is hidden.",
      next('devops', 'in a terminal of your own'),
    ];
  const context = thisProject();
  const root = visibleLine(context.store.root);
  const asFault = ({ message, fix }: Problem): Fault => ({ problem: message, fix });
  const { value: health, fault: unchecked } = tried(() => checkHealth(agentsInUse(scopeOf({})), CLIENTS));
  const { value: status, fault: unread } = tried(() => gatherStatus(context));
  const waits = status ? waiting(status) : [];
  const problem = context.fault ?? unchecked ?? unread;
  if (problem || !health) return [...broken(problem ? [asFault(problem)] : [], root), ...waits];

  const guarded = health.agents.filter(({ installed }) => installed.length > 0);
  const isSetUp = guarded.length > 0 || health.mcp.servers.some(({ state }) => state === 'wrapped');
  const faults = isSetUp
    ? [...health.faults, ...guarded.flatMap((agent) => (agent.team_only ? [] : agent.faults))]
    : [];
  const ignored = isSetUp ? uncounted(health) : [];
  if (faults.length > 0) return [...broken(faults, root), ...waits, ...ignored];
  if (waits.length > 0) return isSetUp ? [...waits, ...ignored] : [...notSetUp(health, root), LEFT_OPEN];
  return [...(isSetUp ? quiet(health, root) : notSetUp(health, root)), ...ignored, ...claimsElsewhere(context)];
}

/** What `devops` says with no command: where things stand in this folder, and the next step. */
export function printOverview(): void {
  console.log([...describe(), '', 'All commands: devops --help'].join('\n'));
}
