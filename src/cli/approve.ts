import type { Command } from 'commander';
import {
  approve,
  type Found,
  findClaim,
  pendingClaims,
  reject,
  type Span,
  scopesBeyondRules,
} from '../guard/approve.js';
import { clear, type OpenFinding, openFindings } from '../guard/clear.js';
import { withWorktrees } from '../guard/context.js';
import { evidenceFor } from '../guard/evidence.js';
import { thisMachine } from '../guard/machine.js';
import { allowCommand } from '../guard/messages.js';
import { describeCover } from '../policy/describe-rule.js';
import { parseRule, type Rule } from '../policy/rule.js';
import { type Scope, storedScopes } from '../policy/scopes.js';
import type { Claim } from '../state/claims.js';
import type { Signer } from '../state/operators.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { explainError, Problem } from '../text/problem.js';
import { claimCard } from './claim-card.js';
import { claimsElsewhere } from './elsewhere.js';
import { thisProject } from './input.js';
import { CLEARED, claimAsJson, localTime, paint, printJson } from './output.js';
import { approverIdentity, ask, checkRationale, mayAsk, untilQuit } from './person.js';
import { SIGNATURE_COVERS, signerIfPinned } from './signer.js';
import { idMeant, typedId } from './typed-id.js';

const USUAL_RATIONALE = 'reviewed in the terminal';
const REPEAT = 'Tell the agent to repeat the call.';
const PROMPT_ROWS = 3;

type Choice = Span | 'clear' | 'reject' | 'later' | 'quit';
const CHOICES: { choice: Choice; label: string; words: string[]; help: string }[] = [
  { choice: 'once', label: '[y]es once', words: ['y', 'yes', 'o', 'once'], help: 'lets this exact call through once' },
  { choice: 'session', label: 'for the [s]ession', words: ['s', 'session'], help: 'also lets others like it through' },
  { choice: 'always', label: '[a]lways', words: ['a', 'always'], help: 'also allows others like it in this project' },
  { choice: 'clear', label: '[c]lear', words: ['c', 'clear'], help: 'calls the suspect passage a false alarm' },
  {
    choice: 'reject',
    label: '[r]eject',
    words: ['r', 'reject', 'n', 'no'],
    help: 'says no, and takes the call off the list',
  },
  { choice: 'later', label: '[l]ater', words: ['l', 'later'], help: 'leaves this call waiting' },
  { choice: 'quit', label: '[q]uit', words: ['q', 'quit'], help: 'leaves all the rest waiting' },
];

interface Options {
  rationale?: string;
  forSession?: boolean;
  always?: boolean;
  json?: boolean;
  /** Set when a key is pinned. */
  signer?: Signer;
}

function coverLines(title: string, covers: readonly (Rule | Scope)[]): string[] {
  return covers.length > 0 ? [title, ...covers.map((cover) => `  - ${visibleLine(describeCover(cover))}`)] : [];
}

/** What a yes would cover beyond the call itself, in plain words. */
function widening({ scopes, always }: Claim, spans: readonly Span[]): string[] {
  const brief = spans.includes('session') ? storedScopes(scopes) : [];
  const kept = spans.includes('always') ? (always?.rules ?? []).map(parseRule) : [];
  if (String(brief.map(describeCover)) === String(kept.map(describeCover)))
    return coverLines('Always covers this from now on ("session": until the session ends):', kept);
  return [
    ...coverLines('A yes for the session covers:', brief),
    ...coverLines('Always covers, in this project:', kept),
  ];
}

/** What `--always` covers, each thing once: what no rule takes in lasts for the session. */
function lasting(claim: Claim): string[] {
  return widening({ ...claim, scopes: scopesBeyondRules(claim) }, ['session', 'always']);
}

async function sayYes(found: Found, rationale: string, span: Span, { signer, json }: Options): Promise<void> {
  const approver = await approverIdentity(found.context.store.root);
  const { approval, wasWaiting, scopes, rules } = approve(found, { rationale, approver, signer }, span);
  const { expires_at, approver_identity } = approval;
  if (json) return printJson({ approved: claimAsJson(found.claim), approver_identity, expires_at, scopes, rules });
  const approved = paint.green(wasWaiting && scopes.length + rules.length === 0 ? 'Already approved' : 'Approved');
  if (rules.length > 0) {
    console.log(`${approved}, and allowed in this project from now on: ${visibleLine(rules.join(', '))}. ${REPEAT}`);
    if (!found.claim.always?.is_whole)
      console.log('The rest of this call cannot be allowed for good, and will ask again.');
    return console.log(
      `To take that back: ${visibleLine(rules.map((rule) => `${allowCommand([rule])} --remove`).join(' && '))}`,
    );
  }
  if (scopes.length > 0) {
    // A signed yes widens only as the gate spends it.
    const when = signer ? `Once it has, by ${localTime(expires_at)},` : 'From now on';
    console.log(`${approved} for the session. ${REPEAT}`);
    console.log(`${when} these pass until the session ends: ${visibleLine(scopes.join(', '))}`);
    if (span === 'always') console.log('A yes to this kind of call is not remembered beyond the session.');
    return;
  }
  console.log(`${approved} once, until ${localTime(expires_at)}. ${REPEAT}`);
  if (span === 'once') return;
  console.log('A yes to this kind of call, or after a suspected prompt injection, is never remembered.');
  console.log('To merge, publish or deploy without being asked, write a rule: devops allow publish');
}

/** The open finding whose passage the claim's card shows. */
function findingShown(found: Found): OpenFinding | undefined {
  const id = found.claim.blame && tried(() => evidenceFor(found)).value?.finding;
  return id ? openFindings(found.context.store).find((finding) => finding.id === id) : undefined;
}

async function choose(claim: Claim, finding: OpenFinding | undefined): Promise<Choice> {
  const needs: Partial<Record<Choice, unknown>> = {
    session: claim.scopes[0],
    always: claim.always?.rules[0],
    clear: finding,
  };
  const offered = CHOICES.filter(({ choice }) => !(choice in needs) || needs[choice]);
  for (const line of widening(claim, ['session', 'always'])) console.log(paint.dim(line));
  for (;;) {
    const answer = (await ask(`Approve? ${offered.map(({ label }) => label).join(', ')}: `)).toLowerCase();
    const found = offered.find(({ words }) => words.includes(answer));
    if (found) return found.choice;
    if (answer) console.log(offered.map(({ words, help }) => `  ${words[0]}  ${help}`).join('\n'));
  }
}

/** Asks until the passphrase is right or the person says something other than yes. Returns false if they quit. */
async function reviewOne(found: Found, finding: OpenFinding | undefined, options: Options): Promise<boolean> {
  const { store } = found.context;
  const choice = await choose(found.claim, finding);
  if (choice === 'quit' || choice === 'later') return choice === 'later';
  if (choice === 'reject') {
    reject(found, await approverIdentity(store.root));
    console.log(`${paint.red('Rejected')}. If the agent repeats the call, it is stopped again.`);
    return true;
  }
  const rationale =
    options.rationale?.trim() || (await ask(`Why? (for the log; Enter says "${USUAL_RATIONALE}") `)) || USUAL_RATIONALE;
  try {
    options.signer ??= await signerIfPinned(choice === 'clear' ? undefined : SIGNATURE_COVERS);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    console.error(`devops: ${visibleLine(explainError(error))}`);
    return reviewOne(found, finding, options);
  }
  if (choice === 'clear') {
    clear(store, finding ? [finding] : [], {
      rationale,
      approver: await approverIdentity(store.root),
      signer: options.signer,
    });
    console.log(CLEARED);
  } else if (isPending(found)) await sayYes(found, rationale, choice, options);
  else console.log('That call was settled in the meantime. Nothing was approved.');
  return true;
}

function isPending({ context, claim }: Found): boolean {
  return pendingClaims(context.store).some(({ id }) => id === claim.id);
}

function review(pending: readonly Found[], options: Options): Promise<void> {
  return untilQuit(async () => {
    for (const [index, found] of pending.entries()) {
      if (!isPending(found)) continue;
      const card = claimCard(found);
      const rows = card.split('\n').length;
      console.log(pending.length > 1 ? `\n${paint.dim(`${index + 1} of ${pending.length}`)}  ${card}` : card);
      if (rows + PROMPT_ROWS > (process.stdout.rows || Number.POSITIVE_INFINITY))
        console.log(paint.red(`This call takes ${rows} rows. Scroll up to read all of it.`));
      if (!(await reviewOne(found, findingShown(found), options))) break;
    }
  });
}

async function approveOne(typed: string, options: Options): Promise<void> {
  const id = typedId('claim', typed);
  if (options.rationale !== undefined) checkRationale(options.rationale);
  const found = findClaim(thisMachine(), process.cwd(), id);
  if (!found) {
    console.error(
      `devops: no stopped call has the id ${id}; it may have been used, rejected, cleared or left too long.${idMeant('claim', id)} \`devops status\` lists those that wait.`,
    );
    process.exitCode = 1;
    return;
  }
  const rationale = mayAsk(options) ? undefined : checkRationale(options.rationale);
  if (rationale === undefined)
    return isPending(found) ? review([found], options) : console.log(`${id} is already approved. ${REPEAT}`);
  const span = options.always ? 'always' : options.forSession ? 'session' : 'once';
  const card = [claimCard(found), ...(span === 'always' ? lasting(found.claim) : widening(found.claim, [span]))].join(
    '\n',
  );
  if (!options.json) console.log(card);
  const signer = await signerIfPinned(options.json ? `${card}\n${SIGNATURE_COVERS}` : SIGNATURE_COVERS);
  await sayYes(found, rationale, span, { ...options, signer });
}

async function approveEach(options: Options): Promise<void> {
  if (options.json)
    throw new Problem('--json needs the id of a stopped call', 'name one; `devops status --json` lists them');
  const here = thisProject();
  const pending = withWorktrees(here).flatMap((context) =>
    pendingClaims(context.store).map((claim) => ({ context, claim })),
  );
  if (pending.length === 0)
    return console.log(['No stopped call is waiting in this project.', ...claimsElsewhere(here)].join('\n'));
  if (!process.stdin.isTTY)
    throw new Problem(
      'reviewing stopped calls needs a terminal',
      `name one: devops approve ${pending[0]?.claim.id} --rationale "…"`,
    );
  await review(pending, options);
}

export function register(program: Command): void {
  program
    .command('approve')
    .summary('let a stopped call through, once or always')
    .description(
      'Let a call through that the guard has stopped, then tell the agent to repeat it. With no id, you are shown each call that waits, and asked.',
    )
    .argument(
      '[claim]',
      'a claim is a stopped call: give its id, such as c-1a2b3c4d, or none to go through all that wait',
    )
    .option('--rationale <text>', 'why the call is safe; without it, you are shown the call and asked')
    .option('--for-session', 'also allow the same host, remote, file, package or tool until this conversation ends')
    .option('--always', 'also allow it in this project from now on; `devops allow` lists and removes such rules')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nExamples:\n  devops approve\n  devops approve c-1a2b3c4d --rationale "I asked for this push"\n  devops approve c-1a2b3c4d --rationale "our own remote" --always',
    )
    .action((id: string | undefined, options: Options) =>
      id === undefined ? approveEach(options) : approveOne(id, options),
    );
}
