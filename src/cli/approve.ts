import { createInterface, type Interface } from 'node:readline/promises';
import type { Command } from 'commander';
import { codeOf } from '../config/read.js';
import { approve, type Found, findClaim, pendingClaims } from '../guard/approve.js';
import { withWorktrees } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { CLAIM_ID } from '../state/claims.js';
import type { Signer } from '../state/operators.js';
import { visibleLine } from '../text/display.js';
import { Problem } from '../text/problem.js';
import { thisProject } from './input.js';
import { claimAsJson, paint, printJson, showClaim } from './output.js';
import { approverIdentity, checkRationale } from './person.js';
import { SIGNATURE_COVERS, signerIfPinned } from './signer.js';

interface Options {
  rationale?: string;
  forSession?: boolean;
  json?: boolean;
  /** Set when a key is pinned. */
  signer?: Signer;
}

async function sayYes(found: Found, rationale: string, options: Options): Promise<void> {
  const approver = await approverIdentity(found.context.store.root);
  const { approval, wasWaiting, scopes } = approve(
    found,
    { rationale, approver, signer: options.signer },
    options.forSession === true,
  );
  const { expires_at, approver_identity } = approval;
  if (options.json) return printJson({ approved: claimAsJson(found.claim), approver_identity, expires_at, scopes });
  console.log(
    `${paint.green(wasWaiting ? 'Already approved' : 'Approved')} once, until ${expires_at}. Tell the agent to repeat the call.`,
  );
  if (scopes.length > 0) console.log(`For the rest of the session, these pass too: ${visibleLine(scopes.join(', '))}`);
  else if (options.forSession) console.log('A yes to this kind of call, or in a flagged session, is never remembered.');
}

/** Returns false once the person has had enough. */
async function reviewOne(terminal: Interface, found: Found, options: Options): Promise<boolean> {
  const forSession = found.claim.scopes.length > 0 ? ', for the [s]ession' : '';
  let answer = '';
  while (!(forSession ? /^(?:y|yes|s|n|no|q)$/ : /^(?:y|yes|n|no|q)$/).test(answer)) {
    answer = (await terminal.question(`Approve? [y]es once${forSession}, [n]o, [q]uit: `)).trim().toLowerCase();
  }
  if (/^[nq]/.test(answer)) return answer !== 'q';
  let rationale = options.rationale?.trim();
  while (!rationale) rationale = (await terminal.question('Why is it safe? ')).trim();
  await sayYes(found, rationale, { ...options, forSession: answer === 's' });
  return true;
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
  const signer = await signerIfPinned(
    options.json ? `${showClaim(found.claim)}\n${SIGNATURE_COVERS}` : SIGNATURE_COVERS,
  );
  await sayYes(found, rationale, { ...options, signer });
}

async function review(options: Options): Promise<void> {
  const pending = withWorktrees(thisProject()).flatMap((context) =>
    pendingClaims(context.store).map((claim) => ({ context, claim })),
  );
  if (pending.length === 0) return console.log('No claim is waiting in this project.');
  if (!process.stdin.isTTY)
    throw new Problem(
      'reviewing claims needs a terminal',
      `name one: devops approve ${pending[0]?.claim.id} --rationale "…"`,
    );
  // Asked first, since the review's own prompt would echo a passphrase.
  const signer = await signerIfPinned(SIGNATURE_COVERS);
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    for (const [index, found] of pending.entries()) {
      console.log(`\n${paint.dim(`${index + 1} of ${pending.length}`)}\n${showClaim(found.claim)}`);
      if (!(await reviewOne(terminal, found, { ...options, signer }))) break;
    }
  } catch (error) {
    // Ctrl+C and Ctrl+D are ways to quit.
    if (codeOf(error) !== 'ABORT_ERR') throw error;
    console.log();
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
    .option('--for-session', 'also remember its host, remote, file, package or tool for this session')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops approve c-1a2b3c4d --rationale "I asked for this push"')
    .action((id: string | undefined, options: Options) =>
      id === undefined ? review(options) : approveOne(id, options),
    );
}
