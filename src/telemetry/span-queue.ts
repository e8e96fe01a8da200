import { join } from 'node:path';
import type { Variables } from '../config/telemetry.js';
import { canonicalJson } from '../crypto/canonical.js';
import { randomHex, sha256Hex } from '../crypto/digest.js';
import { claimStart, startDetached } from '../platform/background.js';
import { type Folder, record } from '../platform/folder.js';
import { packageRoot } from '../platform/places.js';

// A hook leaves each span as a file in the user's state. span-sender.ts, a process of its own, takes them from there.

export const QUEUES = 'telemetry';

/** One evaluation, as OpenTelemetry is told of it. */
export interface Evaluation {
  name: string;
  /** Milliseconds since 1970. */
  start: number;
  end: number;
  attributes: Record<string, string | number | boolean | string[] | undefined>;
}

export interface QueuedSpan extends Evaluation {
  /** Chosen here, so that a span that has to be sent again is the same span. */
  trace_id: string;
  span_id: string;
  traceparent?: string;
}

/** Each set of variables has a queue and a sender of its own, so that no span goes to another's collector. */
export function queueOf(variables: Variables): string {
  return sha256Hex(canonicalJson(variables)).slice(0, 16);
}

export function senderMarker(queue: string): string {
  return `${QUEUES}/${queue}.sender`;
}

/** The work waits until the hook has answered, and its failure changes nothing. */
export function enqueue(user: Folder, variables: Variables, evaluation: Evaluation): void {
  const traceparent = process.env.TRACEPARENT?.slice(0, 200);
  setImmediate(() => {
    const queue = queueOf(variables);
    const span: QueuedSpan = { ...evaluation, trace_id: randomHex(16), span_id: randomHex(8), traceparent };
    try {
      user.create(`${QUEUES}/${Date.now()}-${span.span_id}.${queue}.json`, record(span));
      if (claimStart(user, senderMarker(queue)))
        startDetached([join(packageRoot(), 'dist/span-sender.js'), user.path, queue], variables);
    } catch {
      // The log has the event.
    }
  });
}
