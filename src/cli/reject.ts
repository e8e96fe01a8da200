import type { Command } from 'commander';
import { findClaim, pendingClaims, reject } from '../guard/approve.js';
import { withWorktrees } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { thisProject } from './input.js';
import { claimAsJson, paint, printJson } from './output.js';
import { approverIdentity } from './person.js';
import { idMeant, typedId } from './typed-id.js';

async function run(typed: string | undefined, options: { all?: boolean; json?: boolean }): Promise<void> {
  if ((typed === undefined) !== (options.all === true))
    throw new Problem('give either the id of a stopped call or --all', '`devops status` lists the calls that wait');
  const id = typed === undefined ? undefined : typedId('claim', typed);
  const chosen = id
    ? [findClaim(thisMachine(), process.cwd(), id) ?? []].flat()
    : withWorktrees(thisProject()).flatMap((context) =>
        pendingClaims(context.store).map((claim) => ({ context, claim })),
      );
  const approver = chosen[0] && (await approverIdentity(chosen[0].context.store.root));
  for (const found of chosen) reject(found, approver ?? '');
  if (id && chosen.length === 0) process.exitCode = 1;
  if (options.json) return printJson({ rejected: chosen.map(({ claim }) => claimAsJson(claim)) });
  if (chosen.length === 0)
    return id
      ? console.error(`devops: no stopped call has the id ${id}.${idMeant('claim', id)}`)
      : console.log('No stopped call is waiting in this project.');
  for (const { claim } of chosen) console.log(`${paint.red('Rejected')} ${claim.id}: ${visibleLine(claim.summary)}`);
  const [rule] = chosen.length === 1 ? (chosen[0]?.claim.always?.rules ?? []) : [];
  const deny = rule && /^[\w .@/~:-]+$/.test(rule) ? `'${rule}'` : '--help';
  console.log(`If the agent repeats a call, it is stopped again. To refuse it for good: devops deny ${deny}`);
}

export function register(program: Command): void {
  program
    .command('reject')
    .summary('say no to a stopped call')
    .description(
      'Say no to a stopped call, and take it off the list. If you had approved it and it has not run yet, the approval is taken back.',
    )
    .argument('[claim]', 'a claim is a stopped call: give its id, such as c-1a2b3c4d')
    .option('--all', 'every stopped call that waits in this project')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops reject c-1a2b3c4d')
    .action(run);
}
