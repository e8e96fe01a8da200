import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimIn, PROBE } from '../support/sandbox.js';
import { play } from './documented.js';

const NEWER = '.devin/hooks.json';
const OWN = '{"hooks": {"post_write_code": [{"command": "true"}]}}\n';

test('.devin/hooks.json is never created, fails doctor until it is wired, and is restored by uninstall', () => {
  const { box } = play('windsurf');
  expect(existsSync(join(box.project, NEWER))).toBe(false);
  box.put(NEWER, OWN);
  const doctor = () => box.devops(['doctor', '--agent', 'windsurf']);
  expect(doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining(NEWER) });
  box.devops(['init', '--agent', 'windsurf']);
  expect(doctor().status).toBe(0);
  box.devops(['uninstall']);
  expect(box.read(NEWER)).toBe(OWN);
});

test('hooks that fire from both files make one claim and spend one approval, and the newer file guards alone', () => {
  const { box, result, write } = play('windsurf', { [NEWER]: OWN });
  result(PROBE);
  const { said } = write('a.txt');
  expect(said.match(/devops approve c-/g)).toHaveLength(2);
  expect(new Set(said.match(/\bc-[0-9a-f]{8}/g)).size).toBe(1);
  box.approve(claimIn(said));
  expect([write('a.txt').refused, write('a.txt').refused]).toEqual([false, true]);
  rmSync(join(box.project, '.windsurf'), { recursive: true });
  expect(write('a.txt').refused).toBe(true);
});
