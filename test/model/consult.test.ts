import childProcess from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { consult } from '../../src/pretrained/consult.js';
import { Sandbox } from '../support/sandbox.js';

test('a helper that cannot be started costs only its opinion', async () => {
  const box = new Sandbox();
  box.put(join(box.base, 'state/devops/model.json'), '{}');
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('XDG_STATE_HOME', join(box.base, 'state'));
  const fork = vi.spyOn(childProcess, 'fork').mockImplementation(() => {
    throw new Error('spawn ENOMEM');
  });
  onTestFinished(() => {
    fork.mockRestore();
    vi.unstubAllEnvs();
  });
  expect([...(await consult(['A page.'], 1000))]).toEqual([['A page.', { error: 'its process failed: spawn ENOMEM' }]]);
});
