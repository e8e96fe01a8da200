import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { Effect } from './effect.js';
import { effectOfWrite } from './paths.js';
import type { World } from './world.js';

const OPEN_TO_AGENTS = ['status', 'explain', 'scan', 'verify', 'doctor', 'help', '--help', '-h', '--version'];

/** Every command counts as `exec`. Those that name our commands or files are also judged for that. */
export function effectsOfShell(world: World, cwd: string, script: string): Effect[] {
  const effects: Effect[] = [{ kind: 'exec', via: 'a shell command' }];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && /(?:^|\/)devops$/.test(node.name?.value ?? '')) {
      if (!OPEN_TO_AGENTS.includes(node.args[0]?.text ?? 'help')) effects.push({ kind: 'tamper', via: 'devops' });
    } else if (node.type === 'Word' && node.value.includes('/')) {
      const effect = effectOfWrite(world, cwd, node.value, 'a shell command');
      if (effect.kind !== 'write') effects.push(effect);
    }
    forEachChild(node, visit);
  };
  visit(parse(script));
  return effects;
}
