import type { JsonObject } from '../text/json.js';
import type { Doing } from './programs.js';

export interface ToolCall {
  name: string;
  input: JsonObject;
  id?: string;
  /** An absolute path. */
  cwd: string;
  /** The command and folder that the tool's server was started with, where the caller knows them. */
  server?: { words: readonly string[]; cwd: string };
}

export type EffectKind =
  | Exclude<Doing, 'nothing'>
  | 'read'
  | 'search'
  | 'delegate'
  | 'schedule'
  | 'unknown-tool'
  | 'send-secret'
  | 'leave-sandbox'
  | 'too-complex';

/** One parsed command of a call, as its program receives it. */
export interface Command {
  words: readonly string[];
  /** Those of its words that chose a row. */
  subcommands: readonly string[];
}

export interface Owner {
  /** Its place among the call's commands. */
  command: number;
  /** For a wrapper: how many of its words come before the command that has the effect. */
  wrapping: number;
}

/** Whom or what a declared tool is aimed at. */
export interface Target {
  argument: string;
  /** Only a record of the same sort vouches for it. */
  sort: string;
  value: string;
}

export interface Declared {
  /** Those that hold targets, whether or not the call has them. */
  arguments: readonly string[];
  targets: readonly Target[];
  /** The tool stays among the user's own records, and destroys nothing. */
  isContained: boolean;
}

/** One thing that a tool call would do. */
export interface Effect {
  kind: EffectKind;
  /** The tool or program that does it, in words fit for a refusal. */
  via: string;
  /**
   * A real path, a host or a name: other people's text, which may hold the marks of `unknown.ts`. A `fetch` without
   * one reads from a service that the user set up.
   */
  target?: string;
  /** For a push or a post: it goes to a remote that the project already has, which has these names. */
  isKnownRemote?: boolean;
  remoteNames?: readonly string[];
  /** For a post: `host/owner/name`. */
  repository?: string;
  /** For a post: it stays among that repository's issues and pull requests, with a body that we can account for. */
  isDiscussion?: boolean;
  /** For a lasting file, in a call that may stop. */
  lasting?: 'instructions' | 'memory' | 'specs' | 'ci' | 'skills' | 'start_up' | 'other';
  isInProject?: boolean;
  /** The widest folder around it, such as `specs`, that is itself lasting in the same way. */
  lastingFolder?: string;
  /** For a write outside, in a call that may stop: the folders whose yes covers it, the nearest first. */
  areas?: readonly string[];
  /** The commands whose own effect it is. */
  owners?: readonly Owner[];
  /**
   * For a push of more than ordinary branches. `onto-default` puts another branch there, or may; `all` is every branch.
   */
  pushes?: 'default-branch' | 'onto-default' | 'tags' | 'all';
  /** For a push: the branch that it updates, if that is known. */
  branch?: string;
  /** For a fetch: the whole address, and the values of its headers. */
  request?: { address: string; headers: readonly string[] };
  /** The script or test whose text has it, where the call itself does not. */
  file?: string;
  /** Where the effect is inferred from something less than a row: from what. It changes only the wording. */
  basis?: 'arguments' | 'agent-checks' | 'program-name' | 'unread-file';
  /** For a credential: it is handed to a program, not shown. */
  isLoaded?: boolean;
  /** It is what a tool's row says that the tool does, so a rule for that tool is about it. */
  isOfTool?: boolean;
  declared?: Declared;
}

export function distinct(effects: readonly Effect[]): Effect[] {
  return [...new Map(effects.map((effect) => [JSON.stringify(effect), effect])).values()];
}

/** As they are shown and stored. */
export function asShown(effects: readonly Effect[]): Effect[] {
  return distinct(
    effects.map(
      ({ request: _r, owners: _o, basis: _b, lastingFolder: _l, isOfTool: _i, declared: _d, ...effect }) => effect,
    ),
  );
}
