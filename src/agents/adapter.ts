import type { Conversation } from '../guard/context.js';
import type {
  CallEvent,
  EndEvent,
  InstructionsEvent,
  OutputEvent,
  PromptEvent,
  ReplyEvent,
  StartEvent,
} from '../guard/events.js';
import type { Inspection, Preview } from '../guard/inspect-output.js';
import type { Remarks } from '../guard/remarks.js';
import type { Ruling } from '../guard/ruling.js';
import type { Refusal } from '../state/runs.js';
import type { JsonObject } from '../text/json.js';

export const HOOKS = ['pre-tool', 'post-tool', 'session-start', 'user-prompt', 'session-end', 'final-reply'] as const;
export type Hook = (typeof HOOKS)[number];

export interface Reply {
  status: 0 | 2;
  stdout: string;
  stderr: string;
}

/** An agent's event in our terms, with the way to answer it in the agent's. */
export type Exchange =
  | (CallEvent & {
      parentCallId?: string;
      /** The same call, made again, may have the same id. */
      repeatsShareId?: boolean;
      /** For a read whose output no hook is given: the answer to a pass, once its files are scanned on disk. */
      preview?(found: Preview): Reply;
      reply(ruling: Ruling): Reply;
    })
  | (OutputEvent & {
      /** Instruction files that the agent loads because of this call, if they exist. */
      instructions?: string[];
      /** The call has yet to run, and may have passed no other hook: it is decided first, and this answers a stop. */
      stop?(ruling: Ruling): Reply;
      reply(inspection: Inspection, onInstructions: Remarks): Reply;
    })
  | ((PromptEvent | ReplyEvent | InstructionsEvent) & { reply(remarks: Remarks): Reply })
  | (StartEvent & {
      /** A new process has just loaded Claude Code's settings. Later changes are compared with them. */
      hasLoadedSettings?: boolean;
      /** `devops run` can start this agent, and the session has yet to be told whether it did. */
      saysIfConfined?: boolean;
      /** The warning begins with the standing policy. */
      reply(remarks: Remarks): Reply;
    })
  /** One of Claude Code's settings files has changed. */
  | { kind: 'settings'; file: string }
  | EndEvent
  | { kind: 'other' };

/** An adapter only translates. It throws a Problem for a payload that it cannot read. */
export interface Adapter {
  /** Another agent that runs this one's hooks, if the event is that agent's. */
  impostor?(payload: JsonObject): string | undefined;
  conversation(payload: JsonObject): Omit<Conversation, 'agent'>;
  read(hook: Hook, payload: JsonObject): Exchange;
  /** Asked only under `devops run`: the hosts that the sandbox has refused, as far as this event shows. */
  refusals?(payload: JsonObject): Refusal[];
  /** How to object to nothing, where silence will not do. */
  neutral?: Reply;
  /** The answer when the guard itself fails. */
  refuse(hook: Hook, reason: string): Reply;
}

export const SILENCE: Reply = { status: 0, stdout: '', stderr: '' };

export function json(value: object): Reply {
  return { ...SILENCE, stdout: `${JSON.stringify(value)}\n` };
}

export function blocking(reason: string): Reply {
  return { status: 2, stdout: '', stderr: `${reason}\n` };
}
