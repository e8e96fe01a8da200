import type { ToolCall } from '../effects/effect.js';
import type { Room } from '../envelope/seal.js';
import type { Conversation } from '../guard/context.js';
import type { Decision } from '../guard/gate-call.js';
import type { Inspection, Remarks } from '../guard/inspect-output.js';
import type { Preview } from '../guard/read-unhooked.js';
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
  | {
      kind: 'call';
      call: ToolCall;
      canAsk?: boolean;
      parentCallId?: string;
      /** It asks to run outside the sandbox of `devops run`. */
      leavesSandbox?: boolean;
      /** Names a tool that has brought in web content with no hook. Asked only while the session is clean. */
      findUnhooked?(): string | undefined;
      /** The same call, made again, may have the same id. */
      repeatsShareId?: boolean;
      /** For a read whose output no hook is given: the answer to a pass, once its files are scanned on disk. */
      preview?(found: Preview): Reply;
      reply(decision: Decision): Reply;
    }
  | {
      kind: 'output';
      call: ToolCall;
      text: string;
      room?: Room;
      /** It may have been turned down at a prompt, rather than run. */
      mayNotHaveRun?: boolean;
      /** The agent shows the replacements of all hooks together, so only the first of ours may give one. */
      joinsReplacements?: boolean;
      /** Instruction files that the agent loads because of this call, if they exist. */
      instructions?: string[];
      reply(inspection: Inspection, onInstructions: Remarks): Reply;
    }
  | {
      kind: 'prompt';
      text: string;
      isFromModel?: boolean;
      /** Text and files that the agent attached to it. */
      attached?: string[];
      files?: string[];
      /** Names tools that can bring web content into this turn and fire no hook. */
      unhooked?: string;
      reply(remarks: Remarks): Reply;
    }
  | {
      kind: 'reply';
      text: string;
      /** A plan in it, which may come back as the prompt of a new conversation. */
      plan?: string;
      reply(remarks: Remarks): Reply;
    }
  | { kind: 'instructions'; path: string; reply(remarks: Remarks): Reply }
  | {
      kind: 'start';
      /** For a copy of earlier conversations: those that the agent names, if any. */
      parents?: string[];
      /** Notes the agent's settings as they are, to compare later changes with. */
      noteSettings?(root: string): void;
      /** The warning begins with the standing policy. */
      reply(remarks: Remarks): Reply;
    }
  | { kind: 'settings'; fault(root: string): string | undefined }
  | { kind: 'end' }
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
