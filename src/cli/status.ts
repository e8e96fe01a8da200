import type { Command } from 'commander';
import { strayUserFiles } from '../config/load.js';
import { pendingClaims } from '../guard/approve.js';
import { openFindings } from '../guard/clear.js';
import { attempt, type Context, withWorktrees } from '../guard/context.js';
import { telemetryTrouble } from '../guard/telemetry.js';
import { waitingApprovals } from '../state/approvals.js';
import { projectKey } from '../state/keys.js';
import { Session, sessionsOf } from '../state/session.js';
import { visibleLine } from '../text/display.js';
import { sound, thisProject } from './input.js';
import { claimAsJson, findingAsJson, paint, printJson, showClaim, showFinding } from './output.js';

function section(title: string, items: readonly string[], advice?: string): void {
  if (items.length > 0)
    console.log([`\n${paint.bold(title)}`, ...items, ...(advice ? [paint.cyan(advice)] : [])].join('\n'));
}

function report(context: Context, asJson: boolean): void {
  const { store, config } = context;
  if (store.project.stat('session-key')) attempt(context, () => projectKey(store));
  const stores = withWorktrees(context).map((each) => each.store);
  const sessions = stores.flatMap((home) =>
    sessionsOf(home).map(({ id, agent, began }) => {
      const session = new Session(home, id);
      return { id, agent, began, level: session.level(), live: session.isLive() };
    }),
  );
  const findings = stores.flatMap(openFindings);
  const claims = stores.flatMap(pendingClaims);
  const approvals = stores
    .flatMap((home) => waitingApprovals(home))
    .map(({ claim_id, expires_at }) => ({ claim_id, expires_at }));
  if (claims.length > 0) process.exitCode = 1;
  const ignored = [...config.ignored, ...(attempt(context, strayUserFiles) ?? []), ...telemetryTrouble(context)];
  const { mode } = config.settings;
  if (asJson) {
    printJson({
      project: store.root,
      mode,
      sessions,
      findings: findings.map(findingAsJson),
      claims: claims.map(claimAsJson),
      approvals,
      ignored,
    });
    return;
  }

  const shown = sessions.filter(({ live, level }) => live || level === 'flagged');
  console.log(
    `${visibleLine(store.root)}: ${mode} mode, ${sessions.filter(({ live }) => live).length} live of ${sessions.length} sessions`,
  );
  section(
    'Sessions',
    shown.map(
      ({ id, agent, level, live }) => `${level.padEnd(8)} ${visibleLine(`${id} (${agent}${live ? '' : ', ended'})`)}`,
    ),
  );
  section(
    'Ignored policy',
    ignored.map(({ file, what, fix }) => visibleLine(`${file}: ${what} does not count. Fix: ${fix}.`)),
  );
  section(
    'Open findings',
    findings.map(showFinding),
    'If one is a false alarm: devops clear FINDING --rationale "why"',
  );
  section(
    'Approved, not yet used',
    approvals.map(({ claim_id, expires_at }) => `${claim_id} until ${expires_at}`),
  );
  section('Pending claims', claims.map(showClaim), 'To let one through: devops approve CLAIM --rationale "why"');
  if (claims.length === 0) console.log('\nNo claim is waiting. To check that the hooks are on: devops doctor');
}

export function register(program: Command): void {
  program
    .command('status')
    .description('show levels, findings and pending claims; exit 1 if a claim waits')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops status --json')
    .action((options: { json?: boolean }) => {
      const context = thisProject();
      report(context, options.json === true);
      sound(context);
    });
}
