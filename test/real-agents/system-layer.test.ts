import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE, Sandbox, SCRIPTS } from '../support/sandbox.js';

// The real /etc is only the lower half of an overlay, which exists in this command's own mount namespace.
const WITH_ETC = 'mount -t overlay overlay -o "lowerdir=$1:/etc" /etc && shift && exec "$@"';

test('the real hooks and commands obey /etc/devops', () => {
  const box = new Sandbox();
  const etc = join(box.base, 'etc');
  mkdirSync(etc);
  const run = (file, args, input = '') =>
    spawnSync('unshare', ['-rmn', 'sh', '-c', WITH_ETC, 'sh', etc, join(PACKAGE, file), ...args], {
      cwd: box.project,
      env: box.env,
      encoding: 'utf8',
      input,
    });
  const bash = (command) =>
    run(`hooks/universal/${SCRIPTS.pre}`, [], box.event({ tool_name: 'Bash', tool_input: { command } }));
  box.put(join(etc, 'devops/governance/permissions.yml'), 'deny: [publish]\n');
  box.putUserConfig('governance/guard.yml', 'mode: audit\non_error: pass\n');

  expect(bash('ls')).toMatchObject({ status: 0, stderr: '' });
  expect(bash('npm publish')).toMatchObject({ status: 2, stderr: expect.stringContaining('/etc/devops') });
  expect(bash('rm /etc/devops/governance/permissions.yml').status).toBe(2);
  expect(run('bin/devops', ['status']).stdout).toContain('mode: audit does not count');
  expect(run('bin/devops', ['doctor']).stdout).toContain(
    'System policy (enforced): /etc/devops\n  The mode is at least balanced\n  governance/permissions.yml: deny\nYour policy',
  );

  box.put(join(etc, 'devops/governance/permissions.yml'), 'deny: [publish\n');
  expect(bash('ls')).toMatchObject({ status: 2, stderr: expect.stringContaining('/etc/devops/governance') });
});
