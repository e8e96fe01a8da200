// Codex with its default model, which calls tools from a script (code mode).
import * as direct from './codex.direct.mjs';

export const { wireFormat, sessionOf } = direct;

export function toolCall(step) {
  if (step.delegate) {
    const input = { task_name: 'part', message: step.delegate, fork_turns: 'none' };
    return { namespace: 'collaboration', name: 'spawn_agent', input };
  }
  const { namespace, name, input } = direct.toolCall(step);
  return {
    name: 'exec',
    input: `text(await tools.${namespace ? `${namespace}__` : ''}${name}(${JSON.stringify(input)}))`,
  };
}

export const launch = (run) => direct.launch({ ...run, args: [] });
