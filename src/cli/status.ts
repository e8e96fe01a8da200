import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { strayUserFiles } from '../config/load.js';
import { isInsideSandbox, refuseInsideSandbox } from '../confine/sandboxes.js';
import { tidy } from '../confine/tidy.js';
import { closeStaleClaims, pendingClaims } from '../guard/approve.js';
import { openFindings } from '../guard/clear.js';
import { type Context, withWorktrees } from '../guard/context.js';
import { allowCommand } from '../guard/messages.js';
import { openHabits } from '../guard/permit.js';
import { describeChange } from '../mcp/pinning.js';
import type { Halt } from '../policy/facts.js';
import { waitingApprovals } from '../state/approvals.js';
import { projectKey } from '../state/keys.js';
import { lastContact, readLink } from '../state/link.js';
import { waitingChanges } from '../state/mcp-pins.js';
import { HALTED, haltOf } from '../state/orders.js';
import { storedPermissions } from '../state/permissions.js';
import { isConfined } from '../state/runs.js';
import { Session, sessionsOf } from '../state/session.js';
import { describeSession, type Namer, sessionNamer } from '../state/session-names.js';
import { pinned } from '../state/store.js';
import { telemetryTrouble } from '../telemetry/observer.js';
import { ageOf } from '../text/age.js';
import { visibleLine } from '../text/display.js';
import { tried, tryEach } from '../text/outcome.js';
import { explainError, type Problem } from '../text/problem.js';
import { claimsElsewhere } from './elsewhere.js';
import { sound, thisProject } from './input.js';
import { type JobOptions, reportJob, withJobOptions } from './job-status.js';
import { claimAsJson, findingAsJson, localTime, paint, printJson, showClaim, showFinding } from './output.js';
import { legendFor } from './words.js';

const POLL_MS = 1000;

function section(title: string, items: readonly string[], advice?: string): void {
  if (items.length > 0)
    console.log([`\n${paint.bold(title)}`, ...items, ...(advice ? [paint.cyan(advice)] : [])].join('\n'));
}

/** Undefined unless an owner has halted this machine's sessions, or can through a relay. */
function controlOf(context: Context): { halt?: Halt; persona_id?: string; last_poll: string | null } | undefined {
  const operators = pinned(context.store);
  const halt = haltOf(operators);
  const persona_id = operators && tried(() => readLink(operators)).value?.persona;
  return halt || persona_id ? { halt, persona_id, last_poll: lastContact(context.store.user) ?? null } : undefined;
}

export function gatherStatus(context: Context) {
  const { store, config } = context;
  const stores = withWorktrees(context).map((each) => each.store);
  const nameOf = sessionNamer(store);
  const sessions = stores.flatMap((home) =>
    sessionsOf(home).map(({ id, agent, began }) => {
      const session = new Session(home, id);
      return {
        id,
        agent,
        began,
        title: nameOf(id).title,
        level: session.level(),
        live: session.isLive(),
        confined: isConfined(home.user, id),
        halt: haltOf(pinned(home), id),
      };
    }),
  );
  const findings = stores.flatMap(openFindings);
  for (const home of stores) tried(() => closeStaleClaims(home));
  const claims = stores.flatMap(pendingClaims);
  const approvals = stores
    .flatMap((home) => waitingApprovals(home))
    .map(({ claim_id, expires_at }) => ({ claim_id, expires_at }));
  const ignored = [...config.ignored, ...(tried(strayUserFiles).value ?? []), ...telemetryTrouble(context)];
  const { mode } = config.settings;
  return {
    project: store.root,
    mode,
    sessions,
    findings,
    claims,
    approvals,
    suggested_rules: tried(() => openHabits(context)).value ?? [],
    ignored,
    control: controlOf(context),
    // An agent may run this, so it holds none of a server's text.
    mcp_changes: (tried(() => waitingChanges(store)).value ?? []).map((change) => {
      const { id, server, reason } = change;
      return { id, server, reason, summary: describeChange(change, mode) };
    }),
  };
}

/** What is wrong with the parts that the status can be shown without. */
function faultOf({ store, fault }: Context): Problem | undefined {
  const checks = [
    () => store.project.stat('session-key') && projectKey(store),
    () => pinned(store) && store.operators && readLink(store.operators),
    strayUserFiles,
    () => storedPermissions(store, 'restricting'),
  ];
  return fault ?? tryEach(...checks);
}

export type Status = ReturnType<typeof gatherStatus>;

function asJson(status: Status): object {
  return { ...status, findings: status.findings.map(findingAsJson), claims: status.claims.map(claimAsJson) };
}

function sessionCount(sessions: Status['sessions']): string {
  if (sessions.length === 0) return 'no session yet';
  const open = sessions.filter(({ live }) => live).length;
  const ended = sessions.length - open;
  return `${open || 'no'} open session${open > 1 ? 's' : ''}${ended > 0 ? `, ${ended} ended` : ''}`;
}

function show(
  {
    suggested_rules: habits,
    project,
    mode,
    sessions,
    findings,
    claims,
    approvals,
    ignored,
    control,
    mcp_changes: changes,
  }: Status,
  nameOf: Namer,
): void {
  const shown = sessions.filter(({ live, level }) => live || level === 'flagged');
  console.log(`${visibleLine(project)}: ${mode} mode, ${sessionCount(sessions)}`);
  const rows = shown.map(
    ({ id, level, live, confined }) =>
      `${level.padEnd(8)} ${describeSession(nameOf(id))}, ${live ? `${confined ? '' : 'not '}confined` : 'ended'}`,
  );
  // A title is left out, or its words would be taken for ours.
  const legend = legendFor(shown.map(({ level, live }) => `${level} ${live ? 'confined' : ''}`));
  section('Sessions', [...rows, ...(legend.length > 0 ? [paint.dim('Words used above'), ...legend] : [])]);
  section(
    'Halted',
    [{ id: undefined, halt: control?.halt }, ...shown].flatMap(({ id, halt }) =>
      halt
        ? `${id === undefined ? 'every new session' : describeSession(nameOf(id))} is ${HALTED[halt]} by the owner`
        : [],
    ),
    'To lift it: devops control resume',
  );
  if (control?.persona_id)
    console.log(
      visibleLine(
        `Takes commands as ${control.persona_id}; last poll: ${control.last_poll ? localTime(control.last_poll) : 'never'}`,
      ),
    );
  section(
    'Settings that are ignored',
    ignored.map(({ file, what, fix }) => visibleLine(`${file}: ${what} does not count. Fix: ${fix}.`)),
  );
  section(
    'Suspected prompt injections (findings)',
    findings.filter(({ unscanned }) => !unscanned).map((finding) => showFinding(finding, nameOf)),
    'If one is a false alarm: devops clear ID --rationale "why"',
  );
  section(
    'Text that could not be scanned (findings)',
    findings.filter(({ unscanned }) => unscanned).map((finding) => showFinding(finding, nameOf)),
    'If you know one to be harmless: devops clear ID --rationale "why"',
  );
  section(
    'MCP servers',
    changes.map(({ id, summary }) => `${id}  ${summary}`),
    'To see each difference: devops mcp review\nTo accept one: devops mcp accept ID --rationale "why"',
  );
  section(
    'Approved, not yet used',
    approvals.map(({ claim_id, expires_at }) => `${claim_id} until ${localTime(expires_at)}`),
  );
  section(
    'Said yes to in several sessions. To stop being asked:',
    habits.map((rule) => visibleLine(allowCommand([rule]))),
  );
  section(
    'Stopped calls that wait for you (claims)',
    claims.map((claim) => showClaim(claim, nameOf)),
    'To review each: devops approve\nTo let one through: devops approve ID --rationale "why"\nTo say no: devops reject ID',
  );
  if (claims.length === 0)
    console.log('\nNo stopped call is waiting here. To check that the guard is on: devops doctor');
}

/** Shows the status again whenever it changes. A fault is shown too, and watched until it is mended. */
async function watch(json: boolean): Promise<never> {
  let last: string | undefined;
  let lastAges: string | undefined;
  let changed = new Date();
  let known: string[] | undefined;
  for (;;) {
    const context = thisProject();
    const { value: status, fault } = tried(() => gatherStatus(context));
    const first = faultOf(context) ?? fault;
    const problem = first && explainError(first);
    const ages = json ? [] : status?.sessions.map(({ began }) => ageOf(began, Date.now()));
    const current = JSON.stringify([status, problem]);
    if (current !== last) changed = new Date();
    if (current !== last || String(ages) !== lastAges) {
      const ids = [...(status?.claims ?? []), ...(status?.findings ?? []), ...(status?.mcp_changes ?? [])].map(
        ({ id }) => id,
      );
      if (json && status) printJson(asJson(status), 0);
      if (!json) {
        console.clear();
        if (status) show(status, sessionNamer(context.store));
        const bell = ids.some((id) => known && !known.includes(id)) ? '\u0007' : '';
        console.log(`${paint.dim(`Watching; last change at ${changed.toLocaleTimeString()}. Ctrl+C quits.`)}${bell}`);
      }
      if (problem) console.error(`devops: ${visibleLine(problem)}`);
      [last, lastAges, known] = [current, String(ages), ids];
    }
    await setTimeout(POLL_MS);
  }
}

export function register(program: Command): void {
  withJobOptions(program.command('status'))
    .summary('see your sessions, and what waits for you')
    .description(
      "Show the agents' sessions in this project, the calls that were stopped and wait for you, and any text that looks like a prompt injection. Exit 1 if a stopped call waits.",
    )
    .option('-w, --watch', 'keep it up to date, and ring the bell for a new stopped call or suspected injection')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops status --json\n  devops status --fail-on-stop --since 1h --markdown')
    .action((options: JobOptions & { watch?: boolean }) => {
      if (options.json && isInsideSandbox()) printJson({ inside_sandbox: true, confined: true });
      refuseInsideSandbox();
      if (reportJob(options)) return;
      if (options.watch) return watch(options.json === true);
      const context = thisProject();
      tidy(context.store);
      const status = gatherStatus(context);
      if (status.claims.length > 0) process.exitCode = 1;
      if (options.json) printJson(asJson(status));
      else show(status, sessionNamer(context.store));
      if (!options.json && status.claims.length === 0) for (const line of claimsElsewhere(context)) console.log(line);
      sound({ fault: faultOf(context) });
    });
}
