import type { Command, Effect, ToolCall } from '../effects/effect.js';
import type { Exposure, Planted, Suspect } from '../intent/exposure.js';
import type { Wishes } from '../intent/request.js';
import type { TargetOrigins } from '../intent/targets.js';
import type { Problem } from '../text/problem.js';
import type { Permission, Rule } from './rule.js';
import type { Scope } from './scopes.js';
import type { Level, Mode } from './verdict.js';

export type Halt = 'stop' | 'pause';

/** What is wrong with the envelopes or placeholders in a call. */
export type Objection = 'missing-mac' | 'wrong-mac' | 'envelope-in-file' | 'placeholder-in-file';

/** What the conversation has been exposed to. */
export interface Standing {
  level: Level;
}

/** What was said, answered and read before the call. Its functions look at data that is already loaded. */
export interface History {
  /** The latest findings that nobody has cleared, the oldest first. */
  flags: readonly Suspect[];
  /** An unspent approval of this call. `session` if its signature also covers the call's scopes. */
  approval?: 'once' | 'session';
  /** Of the user's latest prompt. */
  wishes: Wishes;
  /** From "don't push" until the user asks for a push again. */
  isPushForbidden: boolean;
  firstExposure?: Exposure;
  /** The repository's own, as `host/owner/name`. */
  remotes: readonly string[];
  /** The user's own npm registries. */
  registries: readonly string[];
  /** Those that the system layer took off the egress list. No `allow` opens them. */
  removedHosts?: readonly string[];
  /** The rules that the person has said yes to in several sessions. */
  habits: readonly string[];
  /** The first `allow` that counts and whose rule fits. */
  findAllowance(fits: (rule: Rule) => boolean): Permission | undefined;
  wasNamed(address: string): boolean;
  remembers(scope: Scope): boolean;
  /** Whether this part of an address came, letter for letter, from the user or from that host. */
  isVerbatim(host: string, part: string): boolean;
  /** Whether the agent's own web search returned exactly this link. */
  wasFound(link: string): boolean;
  /** Real paths that the person added to the agent's workspace. */
  addedFolders: readonly string[];
  firstSeen(addresses: readonly string[]): Planted | undefined;
  /** Gathered only for a declared tool. */
  targetOrigins?: TargetOrigins;
}

/** All that a decision needs to know of the world. */
export interface Facts {
  call: ToolCall;
  effects: readonly Effect[];
  commands: readonly Command[];
  /** Each `deny` and `ask` in force. */
  restrictions: readonly Permission[];
  /** Real paths. `root` is the project where the conversation began. */
  places: { root: string; home: string; workspaces: readonly string[] };
  /** A person is there to answer the agent's own prompt. */
  canAsk: boolean;
  /** What is wrong with the configuration or the state. */
  fault?: Problem;
  /** The owner's signed commands. */
  halt?: Halt;
  messages: readonly string[];
  /** How the call breaks its tool's schema. */
  mismatch?: string;
  objection?: Objection;
  /** The call only reads a `.env` file, and the agent can be given a masked copy instead. */
  maskable?: { path: string };
  /** Absent only under a fault. */
  standing?: Standing;
  /** Gathered only for a call that the table of levels might stop. Without it, nothing is covered. */
  history?: History;
}

export interface Rules {
  mode: Mode;
  onError: 'refuse' | 'pass';
  egress: readonly string[];
  /** With an operator's key pinned, only a signed yes is remembered. */
  needsSignature: boolean;
}
