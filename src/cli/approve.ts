import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { approve, type Found, findClaim, pendingClaims } from '../guard/approve.js';
import { thisMachine } from '../guard/machine.js';
import { CLAIM_ID } from '../state/claims.js';
import { Problem } from '../text/problem.js';
import { thisProject } from './input.js';
import { claimAsJson, paint, printJson, showClaim } from './output.js';
import { approverIdentity, checkRationale } from './person.js';

interface Options {
  rationale?: string;
  json?: boolean;
}

async function sayYes(found: Found, rationale: string, options: Options): Promise<void> {
  const { expires_at, approver_identity } = approve(found, rationale, await approverIdentity(found.context.store.root));
  if (options.json) printJson({ approved: claimAsJson(found.claim), approver_identity, expires_at });
  else console.log(`${paint.green('Approved')} once, until ${expires_at}. Tell the agent to repeat the call.`);
}

async function approveOne(typed: string, options: Options): Promise<void> {
  const id = typed.trim().toLowerCase();
  if (!CLAIM_ID.test(id))
    throw new Problem(`${typed} is not a claim id`, 'give one such as c-1a2b3c4d; `devops status` lists them');
  const rationale = checkRationale(options.rationale);
  const found = findClaim(thisMachine(), process.cwd(), id);
  if (!found) {
    console.error(
      `devops: there is no open claim ${id}; it may have been used already. \`devops status\` lists those that wait.`,
    );
    process.exitCode = 1;
    return;
  }
  if (!options.json) console.log(showClaim(found.claim));
  await sayYes(found, rationale, options);
}

async function review(options: Options): Promise<void> {
  const context = thisProject();
  const claims = pendingClaims(context.store);
  if (claims.length === 0) return console.log('No claim is waiting in this project.');
  if (!process.stdin.isTTY) {
    throw new Problem('reviewing claims needs a terminal', `name one: devops approve ${claims[0]?.id} --rationale "…"`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    for (const claim of claims) {
      console.log(`\n${showClaim(claim)}`);
      if (!/^y(es)?$/i.test((await terminal.question('Approve once? [y/N] ')).trim())) continue;
      let rationale = options.rationale?.trim();
      while (!rationale) rationale = (await terminal.question('Why is it safe? ')).trim();
      await sayYes({ context, claim }, rationale, options);
    }
  } finally {
    terminal.close();
  }
}

export function register(program: Command): void {
  program
    .command('approve')
    .description('let one stopped call through, once')
    .argument('[claim]', 'the id in the refusal; without it, review the pending claims')
    .option('--rationale <text>', 'why the call is safe')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops approve c-1a2b3c4d --rationale "I asked for this push"')
    .action((id: string | undefined, options: Options) =>
      id === undefined ? review(options) : approveOne(id, options),
    );
}
