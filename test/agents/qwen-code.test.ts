import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hookSwitches } from '../../src/install/qwen-switches.js';
import { Sandbox } from '../support/sandbox.js';
import { play } from './documented.js';

const ON = 'QWEN_CODE_SAFE_MODE=true\n';
const SANDBOXED = '{"tools": {"executionSandbox": {"network": "open"}}}';

test.each([
  [1, { '.env': ON }],
  [1, { '.qwen/.env': '\uFEFFexport QWEN_CODE_SAFE_MODE = "On" # why\r\n' }],
  [1, { '.env': "# it's mine\nodd line\nQWEN_CODE_SIMPLE: 1" }],
  [1, { '.env': 'PORT=1\n', '../.env': ON }],
  [1, { '.qwen/settings.json': '{"env": {"QWEN_CODE_SAFE_MODE": "1"}}' }],
  [1, { '../.qwen/settings.json': SANDBOXED }],
  [0, { '.qwen/settings.json': SANDBOXED }],
  [0, { '.env': `# ${ON}QWEN_CODE_SIMPLE=false\nMY_${ON}` }],
  [0, { '.env': ON, '.qwen/.env': 'PORT=1\n' }],
  [0, { '.env.example': ON, '.env/bin/python': '' }],
])('%i switches turn hooks off in %j', (count, files) => {
  const box = new Sandbox(files);
  vi.stubEnv('HOME', box.home);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(hookSwitches(box.project)).toHaveLength(count);
});

test('doctor fails on safe mode in a .env above, or in the environment, and says that monitor is unscanned', () => {
  const box = new Sandbox({ '.env': ON, 'sub/file': '' });
  box.devops(['init', '--agent', 'qwen-code', '--user']);
  const doctor = (env) => box.devops(['doctor', '--agent', 'qwen-code'], { cwd: join(box.project, 'sub'), env });
  expect(doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('.env sets QWEN_CODE_SAFE_MODE') });
  rmSync(join(box.project, '.env'));
  expect(doctor()).toMatchObject({ status: 0, stdout: expect.stringContaining('`monitor`') });
  expect(doctor({ QWEN_CODE_SAFE_MODE: '1' }).status).toBe(1);
});

test('monitor taints, and is judged in the folder that it runs in, whatever other folder it names', () => {
  const { box, fire } = play('qwen-code');
  const monitor = (tool_input, more) => fire('PreToolUse', { tool_name: 'monitor', tool_input, ...more }).refused;
  expect([monitor({ command: 'tail -f README.md' }), box.level()]).toEqual([false, 'tainted']);
  const [command, cwd] = ['rm settings.json', join(box.project, '.qwen')];
  expect(monitor({ command, workdir: box.project }, { cwd })).toBe(true);
  expect([monitor({ command, directory: cwd }), monitor({ command, workdir: cwd })]).toEqual([true, false]);
});

test('a hook that fails without a word still refuses, though Qwen Code ignores a silent exit 2', () => {
  const { box, shell } = play('qwen-code');
  const settings = '.qwen/settings.json';
  box.put(settings, box.read(settings).replace(/"command": "[^"]*? qwen-code/g, '"command": "false'));
  expect(shell('pwd').refused).toBe(true);
});
