import { type Machine, thisMachine } from '../guard/machine.js';
import { withLockOn } from '../guard/rotate-key.js';
import { now, record } from '../platform/folder.js';
import { isIssuedByOperator, type SignedCommand, tokenOf } from '../state/commands.js';
import { logControl } from '../state/logs.js';
import { Operators } from '../state/operators.js';
import { isObject, parseObject } from '../text/json.js';
import { tried } from '../text/outcome.js';
import { explainError, Problem } from '../text/problem.js';
import { redactedStart } from '../text/secrets.js';
import { applyCommand, rejected } from './apply.js';
import { COMMAND, digestOfCommand, MAX_LIFE_MINUTES, misfit, ORDER, type Ordered, type Outcome } from './wire.js';

const CLOCK_SLACK_MS = 5 * 60_000;
const LOGGED_CHARS = 80;
const INTERRUPTED = rejected('interrupted', 'the workstation stopped while applying it; send it again');

export interface Receipt extends Outcome {
  /** As the sender gave them, cut short. */
  command: string;
  kind: string;
  /** For a command that came again: what became of it the first time. That is the truth to tell its owner. */
  first?: Outcome;
}

function carryOut(machine: Machine, operators: Operators, command: SignedCommand): Outcome {
  const [created, expires] = [Date.parse(command.created_at), Date.parse(command.expires_at)];
  if (expires <= Date.now()) return rejected('expired', `it expired at ${command.expires_at}`);
  if (created > Date.now() + CLOCK_SLACK_MS) return rejected('future', `it is only ${now()} here; check both clocks`);
  if (expires - created > MAX_LIFE_MINUTES * 60_000) return rejected('malformed', 'it would last over a week');
  const fault = misfit(ORDER, command);
  if (fault) return rejected('malformed', fault);
  try {
    return applyCommand(machine, operators, command as SignedCommand & Ordered);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return rejected('failed', explainError(error));
  }
}

function judge(machine: Machine, persona: string, command: unknown): Outcome & Pick<Receipt, 'first'> {
  const operators = new Operators();
  const { folder } = operators;
  const fault = misfit(COMMAND, command);
  if (fault) return rejected('malformed', fault);
  if (!isIssuedByOperator(operators, command))
    return rejected('signature', 'no key that is pinned here signed exactly this');
  if (command.persona_id !== persona) return rejected('persona', `this workstation is ${persona}`);

  const used = `spent/${tokenOf(command, 'command')}`;
  const noted = (outcome: Outcome): string => record({ ts: now(), command_digest: digestOfCommand(command), outcome });
  // Creating the file spends the nonce. The lock only keeps two pollers from mixing up their orders.
  return withLockOn(folder, () => {
    if (!folder.create(used, noted(INTERRUPTED))) {
      const { command_digest, outcome } = parseObject(folder.read(used)) ?? {};
      const first = command_digest === digestOfCommand(command) ? (outcome as Outcome) : undefined;
      return { ...rejected('replayed', 'its nonce was used before'), first };
    }
    const outcome = carryOut(machine, operators, command);
    folder.replace(used, noted(outcome));
    return outcome;
  });
}

/** Checks whatever came as a command, applies it if it is sound, and logs either way. */
export function receiveCommand(persona: string, given: unknown): Receipt {
  const machine = thisMachine();
  const { first, ...outcome } = judge(machine, persona, given);
  const [command = '', kind = '', issued_by, persona_id] = ['id', 'kind', 'issued_by', 'persona_id'].map((name) =>
    isObject(given) && typeof given[name] === 'string' ? redactedStart(given[name], LOGGED_CHARS) : undefined,
  );
  const { status, ...why } = outcome;
  tried(() => logControl(machine.user, `command-${status}`, { command, kind, issued_by, persona_id, ...why }));
  return { command, kind, ...outcome, first };
}
