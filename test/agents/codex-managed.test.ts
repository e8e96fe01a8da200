import { afterEach, expect, test, vi } from 'vitest';
import { faults } from '../../src/install/codex/faults.js';

// The administrator's files are under /etc, which a test may not write.
const files = vi.hoisted(() => new Map());
vi.mock('../../src/install/files.js', async (original) => ({
  ...(await original()),
  readExact: (file) => files.get(file),
}));
afterEach(() => files.clear());

const found = () =>
  faults({ cwd: '/project', root: '/project', scopes: [{ kind: 'user' }], hasFired: false }).map(
    ({ problem, fix }) => `${problem}. Fix: ${fix}`,
  );

test.each([
  ['allow_managed_hooks_only = true\n', /requirements.toml sets allow_managed_hooks_only.*administrator/],
  ['[features]\nhooks = false\n', /requirements.toml switches hooks off.*remove/],
])("doctor finds %j in Codex's managed requirements", (text, fault) => {
  files.set('/etc/codex/config.toml', '[features]\nunified_exec_tty = false\n');
  expect(found()).toEqual([]);
  files.set('/etc/codex/requirements.toml', text);
  expect(found()).toEqual([expect.stringMatching(fault)]);
});
