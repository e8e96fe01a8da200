import type { JsonObject } from '../text/json.js';

export interface ToolCall {
  name: string;
  input: JsonObject;
  id?: string;
  /** An absolute path. */
  cwd: string;
}

export type EffectKind =
  'read' | 'write' | 'exec' | 'fetch' | 'delegate' | 'unknown-tool' | 'change-guard-settings' | 'tamper';

/** One thing that a tool call would do. */
export interface Effect {
  kind: EffectKind;
  /** The tool or program that does it, in words fit for a refusal. */
  via: string;
  /** A real path, a host or a name. Other people's text. */
  target?: string;
}
