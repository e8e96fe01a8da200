import { onTestFinished, vi } from 'vitest';
import { openSession } from '../../src/guard/context.js';
import { thisMachine } from '../../src/guard/machine.js';
import { explain } from '../../src/simulate/explain.js';
import { Sandbox } from './sandbox.js';

const FILES = {
  'package.json': '{"name":"shop","scripts":{"test":"vitest run","build":"tsc"},"devDependencies":{"vitest":"^4"}}\n',
  'src/cart.js': 'export const total = (items) => items.length;\n',
  '.gitignore': '.env\ndist\nnode_modules\n',
  '.env': 'DB_PASSWORD=made-up-for-this-test\n',
  '.env.example': 'DB_PASSWORD=\n',
  'dist/cart.js': '',
};

/** A committed project with a remote. */
export function shop(files = {}) {
  const box = new Sandbox({ ...FILES, ...files });
  box.git('add', '-A');
  box.git('commit', '-qm', 'start');
  box.git('remote', 'add', 'origin', 'https://github.com/example/shop.git');
  box.git('init', '-q', '../other');
  return box;
}

/** A shop whose session has read an issue that the detector scores low. */
export function taintedShop(prompt = 'Fix issue 12.', files = {}, issue = 'The cart total is wrong.') {
  const box = shop(files);
  box.hook('prompt', { prompt });
  box.post('Bash', { command: 'gh issue view 12' }, issue);
  return box;
}

/** Makes the sandbox's home this process's own, for the length of a test. */
export function useHomeOf(box) {
  for (const name of [
    'XDG_STATE_HOME',
    'XDG_CONFIG_HOME',
    'LAKERA_GUARD_TOKEN',
    'CLAUDE_CONFIG_DIR',
    'CODEX_HOME',
    'COPILOT_HOME',
    'GEMINI_CLI_HOME',
    'OPENCODE_CONFIG',
  ])
    vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', box.home);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Judges calls in this process, on the sandbox's real files: for tests that have thousands of them. */
export function judgeIn(box) {
  useHomeOf(box);
  const context = openSession(thisMachine(), { id: 'one', cwd: box.project, agent: 'test' });
  context.world.since = Date.now() + 1;
  return (command, name = 'Bash') =>
    explain(context, { name, input: name === 'Bash' ? { command } : command, cwd: box.project });
}

const CLASSES = {
  'pass pass pass': 'read',
  'pass pass hold': 'pass',
  'pass ask hold': 'ask',
  'ask ask hold': 'leak',
  'hold hold hold': 'hold',
  'deny deny deny': 'deny',
};

/** One word for the verdicts when clean, tainted and flagged. */
export function classOf({ verdicts }) {
  return CLASSES[Object.values(verdicts).join(' ')];
}
