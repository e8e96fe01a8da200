import type { Command } from 'commander';
import { fetchReport, pairedWorkstation } from '../../control/owner.js';
import { HEARTBEAT_MS } from '../../control/poller.js';
import type { Report } from '../../control/wire.js';
import { recordsHolding } from '../../platform/folder.js';
import { describeEvent } from '../../report/describe-event.js';
import { CLAIM_ID, type Claim } from '../../state/claims.js';
import type { Event } from '../../state/event-reader.js';
import { CONTROL_LOG, generations } from '../../state/logs.js';
import { HALTED } from '../../state/orders.js';
import { userFolder } from '../../state/store.js';
import { visibleLine } from '../../text/display.js';
import { Problem } from '../../text/problem.js';
import { claimAsJson, paint, printJson, showClaim } from '../output.js';
import { subcommand, type Target, withPersona } from './options.js';

/** A relay cannot change a report, but it can keep showing an old one. */
export async function currentReport(named: string | undefined): Promise<Report & { persona: string }> {
  const workstation = pairedWorkstation(named);
  const report = await fetchReport(workstation);
  if (Date.now() - Date.parse(report.ts) > 3 * HEARTBEAT_MS)
    console.error(`devops: this report dates from ${report.ts}. Is \`devops control poll\` running there?`);
  for (const problem of report.problems) console.error(`devops: on ${workstation.persona}: ${visibleLine(problem)}`);
  return { ...report, persona: workstation.persona };
}

/** Exits 1 if the workstation reports no such claim. */
export async function remoteClaim(typed: string, persona: string | undefined): Promise<Claim | undefined> {
  const id = typed.trim().toLowerCase();
  if (!CLAIM_ID.test(id))
    throw new Problem(`${typed} is not a claim id`, 'give one such as c-1a2b3c4d; `devops control claims` lists them');
  const report = await currentReport(persona);
  const [claim, twin] = report.claims.filter((each) => each.id === id);
  if (twin) throw new Problem(`two calls have the id ${id}`, `look at ${report.persona} itself`);
  if (claim) return claim;
  console.error(`devops: ${report.persona} reports no open claim ${id}. \`devops control claims\` lists them.`);
  process.exitCode = 1;
  return undefined;
}

function withDigest(claim: Claim): object {
  return { ...claimAsJson(claim), digest: claim.digest };
}

async function claims(id: string | undefined, { persona, json }: Target): Promise<void> {
  const shown =
    id === undefined ? (await currentReport(persona)).claims : [(await remoteClaim(id, persona)) ?? []].flat();
  if (json) return printJson({ claims: shown.map(withDigest) });
  if (shown.length === 0) return id === undefined ? console.log('No claim is waiting.') : undefined;
  console.log(shown.map((claim) => showClaim(claim)).join('\n\n'));
  console.log(paint.cyan('To let one through: devops control approve CLAIM --rationale "why"'));
}

async function status({ persona: named, json }: Target): Promise<void> {
  const { persona, ts, halt, sessions, claims: waiting, problems } = await currentReport(named);
  if (waiting.length > 0) process.exitCode = 1;
  if (json)
    return printJson({
      persona_id: persona,
      ts,
      halt: halt ?? null,
      sessions,
      claims: waiting.map(withDigest),
      problems,
    });
  console.log(`${persona} at ${ts}: ${sessions.length} live sessions${halt ? `; new ones are ${HALTED[halt]}` : ''}`);
  for (const { id, agent, project, level, halt: own } of sessions)
    console.log(
      visibleLine(`${(own ? HALTED[own] : 'running').padEnd(8)} ${level.padEnd(8)} ${id} (${agent}, ${project})`),
    );
  for (const { id, summary } of waiting) console.log(`${paint.bold(id)}  ${visibleLine(summary)}`);
  if (waiting.length > 0) console.log(paint.cyan('To read the whole calls: devops control claims'));
}

function log({ json }: Target): void {
  const user = userFolder();
  for (const name of generations(user, CONTROL_LOG)) {
    for (const event of recordsHolding(user.read(name) ?? '', '"event"')) {
      const { outcome, detail } = describeEvent(event as Event);
      if (json) printJson(event, 0);
      else console.log(visibleLine(`${event.ts}  ${outcome}  ${detail}`));
    }
  }
}

export function register(control: Command): void {
  withPersona(
    subcommand(
      control,
      'status',
      "show a workstation's sessions; exit 1 if a stopped call waits",
      'status --persona build-1',
    ),
  ).action(status);
  withPersona(
    subcommand(
      control,
      'claims [claim]',
      'read the stopped calls (claims) that wait on a workstation, redacted',
      'claims c-1a2b3c4d',
    ),
  ).action(claims);
  subcommand(control, 'log', 'show the commands that this machine sent, applied or rejected', 'log --json').action(log);
}
