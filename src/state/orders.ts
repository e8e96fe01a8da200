import { sha256Hex } from '../crypto/digest.js';
import type { Folder } from '../platform/folder.js';
import { now, record } from '../platform/folder.js';
import type { Halt } from '../policy/facts.js';
import { parseObject } from '../text/json.js';
import { isIssuedByOperator, type SignedCommand, tokenOf } from './commands.js';
import type { Operators } from './operators.js';
import type { Session } from './session.js';

// What owners have ordered is kept beside the pins, so that neither losing nor editing state lifts a stop.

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

export interface Message {
  /** Absent for one that no longer counts. */
  text?: string;
  folder: Folder;
  file: string;
  token?: string;
}

/** The messages that wait for a session, the oldest first. */
export function waitingMessages(operators: Operators, session: Session): Message[] {
  const { folder } = operators;
  const inbox = `${session.folder}/messages`;
  const names = folder.list(inbox).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => {
    const file = `${inbox}/${name}`;
    const { command } = parseObject(folder.read(file)) ?? {};
    // A model takes these words as the owner's, so they are checked again here: the key may have been revoked.
    const isDue =
      isIssuedByOperator(operators, command) &&
      command.kind === 'message' &&
      (command.payload.session ?? session.id) === session.id &&
      Date.parse(command.expires_at) > Date.now();
    if (!isDue) return { folder, file };
    return { text: String(command.payload.text), folder, file, token: tokenOf(command, `message to ${session.id}`) };
  });
}

/** Of racing hooks, one gets true. */
export function takeMessage({ folder, file, token }: Message): boolean {
  const isFirst = !token || folder.create(`spent/${token}`, record({ ts: now() }));
  folder.remove(file);
  return isFirst;
}
