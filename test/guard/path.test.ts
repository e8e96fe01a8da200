import { chmodSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox, SCRIPTS } from '../support/sandbox.js';

/** A folder with a `node` that gives its version and crashes on all else, or with the real one. */
function nodeIn(box, folder, version = '') {
  mkdirSync(folder, { recursive: true });
  const script = `#!/bin/sh\n: > "$0.ran"\n[ "$1" = --version ] && echo ${version}\n`;
  if (version) chmodSync(box.put(join(folder, 'node'), script), 0o755);
  else symlinkSync(process.execPath, join(folder, 'node'));
  return folder;
}

function call(box, command, folders, cwd = box.project) {
  const input = box.event({ cwd, tool_name: 'Bash', tool_input: { command } });
  return box.run(`hooks/universal/${SCRIPTS.pre}`, [], { input, cwd, env: { PATH: folders.join(':') } });
}

test("beside a system's old Node.js, the person's own is used wherever the agent starts", () => {
  const box = new Sandbox();
  for (const folder of [box.home, box.base]) box.git('init', '-q', folder);
  const old = ['v18.20.5', 'v20.9.0'].map((version) => nodeIn(box, join(box.base, version), version));
  const nvm = nodeIn(box, join(box.home, '.nvm/bin'));
  const conda = nodeIn(box, join(box.project, '.conda/bin'));
  for (const [own, cwd] of [
    [nvm, box.home],
    [nvm, box.base],
    [nvm, '/'],
    ['~/.nvm/bin', box.project],
    [conda, box.project],
  ]) {
    expect(call(box, 'ls', [own, ...old], cwd), `${own} in ${cwd}`).toMatchObject({ status: 0, stderr: '' });
    expect(call(box, 'devops trust', [own, ...old], cwd).stderr).toContain('self-protection');
  }
});

test("a Node.js that is too old is named, and a crash outside is no way to the checkout's", () => {
  const box = new Sandbox();
  const old = nodeIn(box, join(box.base, 'old'), 'v18.20.5');
  const { status, stderr } = call(box, 'ls', [nodeIn(box, join(box.project, 'node_modules/.bin')), old]);
  expect(status).toBe(2);
  for (const part of ['Node.js v18.20.5 is too old', 'node_modules/.bin', `${old}/node`])
    expect(stderr).toContain(part);

  const own = nodeIn(box, join(box.project, 'bin'), 'v22.0.0');
  const crashing = nodeIn(box, join(box.base, 'crashing'), 'v20.19.0');
  expect(call(box, 'ls', [own, old, crashing]).stderr).toContain('crashed with status 1');
  expect(existsSync(join(own, 'node.ran'))).toBe(false);
});

test('what the PATH holds changes no verdict', () => {
  const box = new Sandbox();
  for (const name of ['bin/ls', 'node_modules/.bin/vitest']) chmodSync(box.put(name, '#!/bin/sh\n'), 0o755);
  box.poison();
  const statuses = (...added) =>
    ['ls', 'echo $PATH', 'vitest run', 'PATH=bin:$PATH ls'].map(
      (command) => call(box, command, [...added, process.env.PATH]).status,
    );
  const plain = statuses();
  expect(new Set(plain)).toEqual(new Set([0, 2]));
  expect(statuses('bin', join(box.project, 'bin'), join(box.project, 'node_modules/.bin'))).toEqual(plain);
});
