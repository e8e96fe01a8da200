import { type Command, Option } from 'commander';
import { askRelay } from '../../control/client.js';
import { awaitAck, newCommand, pairedWorkstation } from '../../control/owner.js';
import { receiveCommand } from '../../control/receive.js';
import { MAX_LIFE_MINUTES, MAX_TEXT_CHARS, misfit, ORDER, type Ordered, type Outcome } from '../../control/wire.js';
import type { SignedCommand } from '../../state/commands.js';
import { logControl } from '../../state/logs.js';
import { Operators } from '../../state/operators.js';
import { fullSessionId } from '../../state/session-names.js';
import { userFolder } from '../../state/store.js';
import { visibleLine } from '../../text/display.js';
import { Problem } from '../../text/problem.js';
import { redact } from '../../text/secrets.js';
import { paint, printJson, showClaim } from '../output.js';
import { checkRationale } from '../person.js';
import { SIGNATURE_COVERS, unlockSigner } from '../signer.js';
import { between, subcommand, type Target, withPersona } from './options.js';
import { remoteClaim } from './read.js';

/** No workstation can have this persona, so a relay has no use for a command that was meant for here. */
const LOCAL = 'THIS-MACHINE';

interface Options extends Target {
  session?: string;
  expires: number;
  wait: number;
  rationale?: string;
  forSession?: boolean;
}

function tell(command: SignedCommand, outcome: Outcome | undefined, { json, wait, local }: Options): void {
  const { status = 'sent', reason, detail } = outcome ?? {};
  const where = local ? 'this machine' : command.persona_id;
  if (status === 'rejected' || (status === 'sent' && wait > 0)) process.exitCode = 1;
  if (json) printJson({ command, status, reason, detail });
  else if (status === 'applied') console.log(`${paint.green('Applied')} on ${where}: ${visibleLine(detail ?? '')}.`);
  else if (status === 'rejected') console.log(`${paint.red('Rejected')} on ${where}: ${visibleLine(detail ?? '')}.`);
  else console.log(`Sent, but not confirmed. It applies if ${where} polls before ${command.expires_at}.`);
}

async function send(order: Ordered, options: Options, preamble?: string): Promise<void> {
  const fault = misfit(ORDER, order);
  if (fault) throw new Problem(fault, `give text that is not blank, of at most ${MAX_TEXT_CHARS} characters`);
  const workstation = options.local ? undefined : pairedWorkstation(options.persona);
  if (!workstation && !new Operators().arePinned)
    throw new Problem('no operator key is pinned here', 'run `devops operator init && devops operator pin`');
  const command = newCommand(await unlockSigner(preamble), workstation?.persona ?? LOCAL, order, options.expires);
  if (!workstation) return tell(command, receiveCommand(LOCAL, command), options);
  await askRelay(workstation.link, 'commands', command);
  logControl(userFolder(), 'command-sent', { command: command.id, kind: command.kind, persona_id: command.persona_id });
  const outcome = await awaitAck(workstation, command, options.wait * 1000).catch((error: unknown) => {
    console.error(`devops: the command ${command.id} was sent, and may apply.`);
    throw error;
  });
  tell(command, outcome, options);
}

/** Only this machine's sessions are shown by a short id. */
function sessionOf({ session, local }: Options): string | undefined {
  return session && local ? fullSessionId(userFolder(), session) : session;
}

async function approve(id: string, options: Options): Promise<void> {
  const rationale = redact(checkRationale(options.rationale));
  const claim = await remoteClaim(id, options.persona);
  if (!claim) return;
  const for_session = options.forSession === true;
  const scopes = claim.scopes.join(', ') || 'nothing more';
  const shown = showClaim(claim) + (for_session ? `\n  for the session: ${visibleLine(scopes)}` : '');
  if (!options.json) console.log(shown);
  const payload = { session: claim.session, claim_id: claim.id, call_digest: claim.digest, rationale, for_session };
  await send({ kind: 'approve', payload }, options, options.json ? `${shown}\n${SIGNATURE_COVERS}` : SIGNATURE_COVERS);
}

export function register(control: Command): void {
  const signed = (usage: string, description: string, example: string): Command =>
    withPersona(subcommand(control, usage, description, example))
      .option('--expires <minutes>', 'how long the command may take to arrive', between(1, MAX_LIFE_MINUTES), 60)
      .option('--wait <seconds>', 'how long to wait for the answer; 0 only sends', between(0, 3600), 15);
  const steering = (usage: string, description: string, example: string): Command =>
    signed(usage, description, example)
      .option('--session <id>', 'one session; by default, all')
      .addOption(new Option('--local', 'apply it on this machine, without a relay').conflicts('persona'));

  for (const [kind, description] of [
    ['stop', 'refuse every call, and withdraw approvals that wait'],
    ['pause', 'refuse every call, and keep approvals that wait'],
    ['resume', 'lift a stop or a pause'],
    ['refresh', 'read policy and instruction files again, and report now'],
  ] as const) {
    steering(kind, description, `${kind} --persona build-1`).action((options: Options) =>
      send({ kind, payload: { session: sessionOf(options) } }, options),
    );
  }
  steering(
    'message <text>',
    'give the model your words before its next call',
    'message "Leave the schema alone."',
  ).action((text: string, options: Options) =>
    send({ kind: 'message', payload: { session: sessionOf(options), text: redact(text) } }, options),
  );
  signed(
    'approve <claim>',
    'let one stopped call (a claim) through, once',
    'approve c-1a2b3c4d --rationale "I asked for it"',
  )
    .option('--rationale <text>', 'why the call is safe')
    .option('--for-session', 'also remember its host, remote, file, package or tool for that session')
    .action(approve);
}
