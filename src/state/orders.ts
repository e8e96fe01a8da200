import { sha256Hex } from '../crypto/digest.js';
import { now, record } from '../platform/folder.js';
import { parseObject } from '../text/json.js';
import { isIssuedByOperator, type SignedCommand, tokenOf } from './commands.js';
import type { Operators } from './operators.js';
import type { Session } from './session.js';

// What owners have ordered is kept beside the pins, so that neither losing nor editing state lifts a stop.

export type Halt = 'stop' | 'pause';

export const HALTED: Record<Halt, string> = { stop: 'stopped', pause: 'paused' };

export interface Order {
  kind: Halt | 'resume';
  /** When it was signed, in milliseconds. A relay chooses when orders arrive, so that must not decide which stands. */
  signed: number;
}

function orderFile(session: string | undefined): string {
  return `orders/${session === undefined ? 'all' : sha256Hex(session)}.json`;
}

function readOrder({ folder }: Operators, session?: string): Order | undefined {
  const text = folder.read(orderFile(session));
  if (text === undefined) return undefined;
  const { kind, signed } = parseObject(text) ?? {};
  if ((kind === 'stop' || kind === 'pause' || kind === 'resume') && typeof signed === 'number') return { kind, signed };
  // Damage lifts nothing, and the next `resume` mends it.
  return { kind: 'pause', signed: folder.stat(orderFile(session))?.modified ?? 0 };
}

export function overrides(order: Order, other: Order | undefined): boolean {
  return !other || order.signed > other.signed || (order.signed === other.signed && order.kind !== 'resume');
}

/** The newer of the order for one session and the order for all. */
export function standingOrder(operators: Operators, session?: string): Order | undefined {
  const general = readOrder(operators);
  const own = session === undefined ? undefined : readOrder(operators, session);
  return own && overrides(own, general) ? own : general;
}

export function haltOf(operators: Operators | undefined, session?: string): Halt | undefined {
  const kind = operators && standingOrder(operators, session)?.kind;
  return kind === 'resume' ? undefined : kind;
}

export function saveOrder({ folder }: Operators, session: string | undefined, order: Order): void {
  folder.replace(orderFile(session), record({ ...order, session }));
}

export function leaveMessage({ folder }: Operators, session: Session, command: SignedCommand): void {
  const name = `${Date.parse(command.created_at)}-${tokenOf(command, session.id)}.json`;
  folder.replace(`${session.folder}/messages/${name}`, record({ command }));
}

/** The messages that wait for a session, the oldest first. Of racing hooks, one gets each. */
export function takeMessages(operators: Operators, session: Session): string[] {
  const { folder } = operators;
  const inbox = `${session.folder}/messages`;
  const names = folder.list(inbox).filter((name) => name.endsWith('.json'));
  return names.sort().flatMap((name) => {
    const { command } = parseObject(folder.read(`${inbox}/${name}`)) ?? {};
    // A model takes these words as the owner's, so they are checked again here: the key may have been revoked.
    const isDue =
      isIssuedByOperator(operators, command) &&
      command.kind === 'message' &&
      (command.payload.session ?? session.id) === session.id &&
      Date.parse(command.expires_at) > Date.now() &&
      folder.create(`spent/${tokenOf(command, `message to ${session.id}`)}`, record({ ts: now() }));
    folder.remove(`${inbox}/${name}`);
    return isDue ? [String(command.payload.text)] : [];
  });
}
