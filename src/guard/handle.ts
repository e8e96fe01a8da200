import { decide } from '../policy/decide.js';
import { commit } from './commit.js';
import type { SessionContext } from './context.js';
import { endSession } from './end-session.js';
import type { CallEvent, Event, OutputEvent } from './events.js';
import { type Gathered, gather, rulesOf } from './gather.js';
import { type Inspection, takeOutput } from './inspect-output.js';
import { noteFile } from './read-unhooked.js';
import { recordPrompt } from './record-prompt.js';
import { joinRemarks, type Remarks } from './remarks.js';
import { type Ruling, rulingOn } from './ruling.js';
import { scanReply } from './scan-reply.js';
import { startSession } from './start-session.js';

/**
 * The one way into the guard. Hooks, the resident, the library, `explain`, `replay` and `redteam` differ only in the
 * machine behind the context: on disk, or in memory.
 */
export function handle(event: CallEvent, context: SessionContext): Ruling;
export function handle(event: OutputEvent, context: SessionContext): Inspection;
export function handle(event: Exclude<Event, CallEvent | OutputEvent>, context: SessionContext): Remarks;
export function handle(event: Event, context: SessionContext): Ruling | Inspection | Remarks {
  switch (event.kind) {
    case 'call':
      return settle(gather(event, context), context);
    case 'output':
      return takeOutput(event, context);
    case 'prompt':
      return recordPrompt(event, context);
    case 'reply':
      return scanReply(event, context);
    case 'instructions':
      return joinRemarks(event.paths.map((path) => noteFile(context, path, 'instructions')));
    case 'start':
      return startSession(event, context);
    case 'end':
      return endSession(context);
  }
}

/** A commit can find that the world has changed: an approval is gone, or state cannot be written. That is a new fact. */
function settle(facts: Gathered, context: SessionContext): Ruling {
  const decision = decide(facts, rulesOf(context));
  const changed = commit(decision, facts, context);
  return changed ? settle(changed, context) : rulingOn(decision, facts, context);
}
