import { approve, findClaim } from '../guard/approve.js';
import { openProject } from '../guard/context.js';
import type { Machine } from '../guard/machine.js';
import { scanInstructions } from '../guard/start-session.js';
import { waitingApprovals, withdraw } from '../state/approvals.js';
import { type SignedCommand, tokenOf } from '../state/commands.js';
import { logEvent } from '../state/events.js';
import type { Operators } from '../state/operators.js';
import { HALTED, haltOf, leaveMessage, type Order, overrides, saveOrder, standingOrder } from '../state/orders.js';
import type { Session } from '../state/session.js';
import { tried } from '../text/outcome.js';
import { knownSessions } from './sessions.js';
import type { Ordered, Outcome } from './wire.js';

type Approve = Extract<Ordered, { kind: 'approve' }>;

const DONE = { ...HALTED, resume: 'resumed' };

export function rejected(reason: string, detail: string): Outcome {
  return { status: 'rejected', reason, detail };
}

function applied(detail: string): Outcome {
  return { status: 'applied', detail };
}

function count(sessions: readonly Session[]): string {
  return `${sessions.length} session${sessions.length === 1 ? '' : 's'}`;
}

function approveClaim(machine: Machine, operators: Operators, command: SignedCommand & Approve): Outcome {
  const { payload, expires_at } = command;
  const found = findClaim(machine, machine.places.home, payload.claim_id);
  const consent = { rationale: payload.rationale, approver: command.issued_by, command };
  const isOpen = found?.claim.digest === payload.call_digest && found.claim.session === payload.session;
  const approval = isOpen
    ? approve(found, consent, payload.for_session === true ? 'session' : 'once').approval
    : undefined;
  // A yes that came twice, or too late, must not be kept by the relay and made into a line of its own.
  const approval_token = tokenOf(command, 'approval');
  if (approval?.approval_token !== approval_token)
    withdraw({ user: machine.user, operators }, { approval_token, expires_at });
  return approval
    ? applied(`${payload.claim_id} passes once, until ${approval.expires_at}`)
    : rejected('no-such-claim', 'no open claim has that digest');
}

function withdrawApprovals({ store, id }: Session): void {
  for (const approval of waitingApprovals(store)) if (approval.session === id) withdraw(store, approval);
}

function giveOrder(operators: Operators, order: Order, target: string | undefined, known: Session[]): Outcome {
  if (!overrides(order, standingOrder(operators, target)))
    return rejected('superseded', 'an order that was signed later stands');
  saveOrder(operators, target, order);
  if (order.kind === 'stop') {
    // One project's broken state must not keep a stop from the others.
    for (const session of known) if (haltOf(operators, session.id)) tried(() => withdrawApprovals(session));
  }
  return applied(`${target === undefined ? 'every session' : 'the session'} is ${DONE[order.kind]}`);
}

function refresh(machine: Machine, sessions: readonly Session[]): Outcome {
  const faults = sessions.flatMap((session) => {
    const cwd = session.store.root;
    const context = { ...openProject(machine, cwd), session, cwd };
    return (scanInstructions(context).fault ?? context.fault)?.message ?? [];
  });
  return applied(
    [`policy and instruction files were read again for ${count(sessions)}`, ...new Set(faults)].join('; '),
  );
}

/** Carries out a command whose signature, persona, expiry and nonce have been checked. */
export function applyCommand(machine: Machine, operators: Operators, command: SignedCommand & Ordered): Outcome {
  if (command.kind === 'approve') return approveClaim(machine, operators, command);
  const { kind } = command;
  const target = command.payload.session;
  const known = knownSessions(machine, target).map(({ session }) => session);
  if (target !== undefined && known.length === 0) return rejected('no-such-session', 'no session has that id');
  const reached = known.filter((session) => target !== undefined || tried(() => session.isLive()).value);

  let outcome: Outcome;
  if (kind === 'refresh') outcome = refresh(machine, reached);
  else if (kind === 'message') {
    if (reached.length === 0) return rejected('no-such-session', 'no session is live');
    for (const session of reached) leaveMessage(operators, session, command);
    outcome = applied(`the message waits for the next call of ${count(reached)}, until ${command.expires_at}`);
  } else outcome = giveOrder(operators, { kind, signed: Date.parse(command.created_at) }, target, known);

  const fields = { kind, command: command.id, operator: command.issued_by };
  for (const { store, id } of outcome.status === 'applied' ? reached : []) {
    // Logging must not bring back a project that was deleted.
    tried(() => store.project.stat('session-key') && logEvent(store, 'command', { session: id, ...fields }));
  }
  return outcome;
}
