import { label } from '../text/display.js';
import type { JsonObject } from '../text/json.js';
import { Problem } from '../text/problem.js';
import type { Adapter } from './adapter.js';
import { claudeCode } from './claude-code/adapter.js';
import { cline } from './cline/adapter.js';
import { codex } from './codex/adapter.js';
import { copilot } from './copilot/adapter.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode/adapter.js';
import { qwenCode } from './qwen-code.js';
import { universal } from './universal.js';
import { windsurf } from './windsurf.js';

const ADAPTERS = new Map<string, Adapter>([
  ['universal', universal],
  ['claude-code', claudeCode],
  ['copilot', copilot],
  ['opencode', opencode],
  ['cursor', cursor],
  ['windsurf', windsurf],
  ['cline', cline],
  ['qwen-code', qwenCode],
  ['codex', codex],
  ['gemini', gemini],
]);

/** Some agents also run another's hooks, so the name that a hook was wired with is not always the one that calls. */
export function adapterFor(
  wired: string,
  payload: JsonObject | undefined,
): { name: string; adapter: Adapter } | undefined {
  const name = (payload && ADAPTERS.get(wired)?.impostor?.(payload)) ?? wired;
  const adapter = ADAPTERS.get(name);
  return adapter && { name, adapter };
}

export function unknownAgent(name: string): Problem {
  return new Problem(`there is no agent called ${label(name)}`, `name one of ${[...ADAPTERS.keys()].join(', ')}`);
}
