import type { JsonObject } from '../text/json.js';
import type { Doing } from './programs.js';

export interface ToolCall {
  name: string;
  input: JsonObject;
  id?: string;
  /** An absolute path. */
  cwd: string;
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
  /** For a push: the remote is one that the repository already has. */
  isKnownRemote?: boolean;
  /**
   * For a push of more than ordinary branches. `onto-default` puts another branch there, or may; `all` is every branch.
   */
  pushes?: 'default-branch' | 'onto-default' | 'tags' | 'all';
  /** For a push: the branch that it updates, if that is known. */
  branch?: string;
  /** For a fetch: the whole address, and the values of its headers. */
  request?: { address: string; headers: readonly string[] };
  /** For a credential: it is handed to a program, not shown. */
  isLoaded?: boolean;
}

export function distinct(effects: readonly Effect[]): Effect[] {
  return [...new Map(effects.map((effect) => [JSON.stringify(effect), effect])).values()];
}

/** As they are shown and stored. */
export function withoutRequests(effects: readonly Effect[]): Effect[] {
  return distinct(effects.map(({ request: _, ...effect }) => effect));
}
