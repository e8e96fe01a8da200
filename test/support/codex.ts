import { createHash } from 'node:crypto';
import { join } from 'node:path';

const HOOKS = '.codex/hooks.json';

/** Stores what Codex does once the person has trusted the project and reviewed the hooks. */
export function trustInCodex(box) {
  const states = Object.entries(JSON.parse(box.read(HOOKS)).hooks).map(([event, [{ hooks }]]) => {
    const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const { command, onFailure, timeout, type } = hooks[0];
    const identity = JSON.stringify({ event_name, hooks: [{ async: false, command, onFailure, timeout, type }] });
    const digest = createHash('sha256').update(identity).digest('hex');
    return `[hooks.state."${join(box.project, HOOKS)}:${event_name}:0:0"]\ntrusted_hash = "sha256:${digest}"\n`;
  });
  box.put('../.codex/config.toml', `[projects."${box.project}"]\ntrust_level = "trusted"\n${states.join('')}`);
}
