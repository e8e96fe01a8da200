import type { Effect, ToolCall } from '../effects/effect.js';
import type { World } from '../effects/world.js';
import type { Room } from '../envelope/seal.js';
import type { Opinion } from '../platform/lakera.js';
import type { Sighting } from '../state/approvals.js';

/** Before a tool runs. */
export interface CallEvent {
  kind: 'call';
  call: ToolCall;
  /** A person is there to answer the agent's own prompt. */
  canAsk?: boolean;
  /** What the person puts before a command to run it as their own, from the agent's prompt. */
  shellPrefix?: string;
  sighting?: Sighting;
  /** The call asks to run outside the sandbox of `devops run`. */
  leavesSandbox?: boolean;
  /** Names a tool that has brought in web content with no hook. Asked only while the session is clean. */
  findUnhooked?(): string | undefined;
  /** The read tools that the agent lets us point at another file before they run, each with its path argument. */
  redirects?: Readonly<Record<string, string>>;
  /** The folders that the person added to the agent's workspace. Asked only about a write outside the project. */
  findAddedFolders?(world: World, root: string): string[];
}

/** After it has run. */
export interface OutputEvent {
  kind: 'output';
  call: ToolCall;
  text: string;
  /** The reply as the tool gave it, where `text` has lost its blocks or its structure. */
  result?: unknown;
  room?: Room;
  opinion?: Opinion;
  /** For a search whose entries the agent gives apart from its text: their addresses. */
  links?: readonly string[];
  /** It may have been turned down at a prompt, rather than run. */
  mayNotHaveRun?: boolean;
  /** The agent shows the replacements of all hooks together, so only the first of ours may give one. */
  joinsReplacements?: boolean;
  /** It comes straight from a server, and the caller seals each of its parts with `sealPart`. */
  isInParts?: boolean;
  /** The call's, where the caller has them from its verdict. */
  effects?: readonly Effect[];
}

export interface PromptEvent {
  kind: 'prompt';
  text: string;
  isFromModel?: boolean;
  /** Text and files that the agent attached to it. */
  attached?: string[];
  files?: string[];
  /** Names tools that can bring web content into this turn and fire no hook. */
  unhooked?: string;
}

export interface ReplyEvent {
  kind: 'reply';
  text: string;
  /** A plan in it, which may come back as the prompt of a new conversation. */
  plan?: string;
}

/** The agent loads these files, if they exist. */
export interface InstructionsEvent {
  kind: 'instructions';
  paths: string[];
}

export interface StartEvent {
  kind: 'start';
  /** For a copy of earlier conversations: those that the agent names, if any. */
  parents?: string[];
}

export interface EndEvent {
  kind: 'end';
}

export type Event = CallEvent | OutputEvent | PromptEvent | ReplyEvent | InstructionsEvent | StartEvent | EndEvent;
