import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { codeOf } from '../config/read.js';
import { approve, type Found, findClaim, pendingClaims, reject } from '../guard/approve.js';
import { withWorktrees } from '../guard/context.js';
import { thisMachine } from '../guard/machine.js';
import { CLAIM_ID, type Claim } from '../state/claims.js';
import type { Signer } from '../state/operators.js';
import { visibleLine } from '../text/display.js';
import { explainError, Problem } from '../text/problem.js';
import { claimCard } from './claim-card.js';
import { thisProject } from './input.js';
import { claimAsJson, paint, printJson } from './output.js';
import { approverIdentity, checkRationale } from './person.js';
import { SIGNATURE_COVERS, signerIfPinned } from './signer.js';

const USUAL_RATIONALE = 'reviewed in the terminal';
const PROMPT_ROWS = 3;

type Choice = 'once' | 'session' | 'reject' | 'later' | 'quit';
const CHOICES: { choice: Choice; label: string; words: string[] }[] = [
  { choice: 'once', label: '[y]es once', words: ['y', 'yes', 'o', 'once'] },
  { choice: 'session', label: 'for the [s]ession', words: ['s', 'session'] },
  { choice: 'reject', label: '[r]eject', words: ['r', 'reject', 'n', 'no'] },
  { choice: 'later', label: '[l]ater', words: ['l', 'later'] },
  { choice: 'quit', label: '[q]uit', words: ['q', 'quit'] },
];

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
  const approved = paint.green(wasWaiting && scopes.length === 0 ? 'Already approved' : 'Approved');
  if (scopes.length > 0) {
    // A signed yes widens only as the gate spends it.
    const when = options.signer ? `Once it has, by ${expires_at},` : 'From now on';
    console.log(`${approved} for the session. Tell the agent to repeat the call.`);
    return console.log(`${when} these pass until the session ends: ${visibleLine(scopes.join(', '))}`);
  }
  console.log(`${approved} once, until ${expires_at}. Tell the agent to repeat the call.`);
  if (options.forSession) console.log('A yes to this kind of call, or in a flagged session, is never remembered.');
}

/** Each question has the terminal to itself, so that nothing typed ahead answers it and no passphrase is echoed. */
async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout, historySize: 0 });
  try {
    return (await terminal.question(question)).trim();
  } finally {
    terminal.close();
  }
}

async function choose({ scopes }: Claim): Promise<Choice> {
  const offered = CHOICES.filter(({ choice }) => choice !== 'session' || scopes.length > 0);
  if (scopes.length > 0) console.log(paint.dim(`For the session covers: ${visibleLine(scopes.join(', '))}`));
  for (;;) {
    const answer = (await ask(`Approve? ${offered.map(({ label }) => label).join(', ')}: `)).toLowerCase();
    const found = offered.find(({ words }) => words.includes(answer));
    if (found) return found.choice;
  }
}

/** Asks until the passphrase is right or the person says something other than yes. Returns false if they quit. */
async function reviewOne(found: Found, options: Options): Promise<boolean> {
  const choice = await choose(found.claim);
  if (choice === 'quit' || choice === 'later') return choice === 'later';
  if (choice === 'reject') {
    reject(found, await approverIdentity(found.context.store.root));
    console.log(`${paint.red('Rejected')}. If the agent repeats the call, it is stopped again.`);
    return true;
  }
  const rationale = options.rationale?.trim() || (await ask(`Why? [${USUAL_RATIONALE}] `)) || USUAL_RATIONALE;
  try {
    options.signer ??= await signerIfPinned(SIGNATURE_COVERS);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    console.error(`devops: ${visibleLine(explainError(error))}`);
    return reviewOne(found, options);
  }
  if (isPending(found)) await sayYes(found, rationale, { ...options, forSession: choice === 'session' });
  else console.log('That claim was settled in the meantime. Nothing was approved.');
  return true;
}

function isPending({ context, claim }: Found): boolean {
  return pendingClaims(context.store).some(({ id }) => id === claim.id);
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
  if (!options.json) console.log(claimCard(found));
  const signer = await signerIfPinned(options.json ? `${claimCard(found)}\n${SIGNATURE_COVERS}` : SIGNATURE_COVERS);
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
  try {
    for (const [index, found] of pending.entries()) {
      if (!isPending(found)) continue;
      const card = claimCard(found);
      const rows = card.split('\n').length;
      console.log(`\n${paint.dim(`${index + 1} of ${pending.length}`)}  ${card}`);
      if (rows + PROMPT_ROWS > (process.stdout.rows || Number.POSITIVE_INFINITY))
        console.log(paint.red(`This claim takes ${rows} rows. Scroll up to read all of it.`));
      if (!(await reviewOne(found, options))) break;
    }
  } catch (error) {
    // Ctrl+C and Ctrl+D are ways to quit.
    if (codeOf(error) !== 'ABORT_ERR') throw error;
    console.log();
  }
}

export function register(program: Command): void {
  program
    .command('approve')
    .description('let one stopped call through, or review those that wait')
    .argument('[claim]', 'the id in the refusal; without it, review the pending claims')
    .option('--rationale <text>', 'why the call is safe')
    .option('--for-session', 'also remember its host, remote, file, package or tool for this session')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops approve c-1a2b3c4d --rationale "I asked for this push"')
    .action((id: string | undefined, options: Options) =>
      id === undefined ? review(options) : approveOne(id, options),
    );
}
