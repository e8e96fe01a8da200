import type { Effect } from '../effects/effect.js';
import type { Exposure } from '../intent/exposure.js';
import type { Always } from './always.js';
import type { Permission } from './rule.js';
import type { Scope } from './scopes.js';

/** Reasons reach the model with high authority, so they quote neither a call's arguments nor any content. */
export interface Grounds {
  rule: string;
  /** What the call would do. */
  summary: string;
  why: string;
  /** Those that decided. */
  permissions?: Permission[];
}

export interface Pass {
  verdict: 'pass';
  rule: 'level' | 'approved' | 'requested-or-remembered' | 'permission' | 'masked';
  permissions?: Permission[];
  /** To remember for the session. */
  earned: Scope[];
}

export interface Stop extends Grounds {
  verdict: 'ask' | 'hold';
  /** It would be `ask`, were a person there. */
  isAskable: boolean;
  effects: Effect[];
  blame?: Exposure;
  /** What a yes for the session would cover. */
  scopes: Scope[];
  /** What a yes in the agent's own prompt covers. */
  promptScopes: Scope[];
  always: Always;
  /** The person has said yes to all of that in several sessions. */
  isHabit: boolean;
  /** To remember if the call runs after all. */
  earned: Scope[];
}

export interface Denial extends Grounds {
  verdict: 'deny';
}

export type Decision = Pass | Stop | Denial;

export const FAULT_RULE = 'guard-failure';
export const OWNERS_RULES = { stop: 'owner-stop', pause: 'owner-pause', message: 'owner-message' } as const;
