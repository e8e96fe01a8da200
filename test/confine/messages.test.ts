import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { confinement } from '../../src/config/confinement.js';
import { parseFile } from '../../src/config/files.js';
import { accessTo, explain, targetOf } from '../../src/confine/egress/hosts.js';
import { fixedHints } from '../../src/confine/fixed-hints.js';
import { Project } from '../support/confined-project.js';
import { PACKAGE } from '../support/sandbox.js';

const parsed = (text) => parseFile({ path: '/c.yml', name: 'c.yml', bytes: Buffer.from(text) }, confinement.schema);

test('a path in a host entry loads, and run and doctor say that the whole host is open', () => {
  const box = new Project();
  const text = 'hosts: [https://api.shop.example/v1, https://db.shop.example/]\nregistries: [npm.shop.example/a]\n';
  box.putUserConfig('governance/confinement.yml', text);
  const { hosts, stderr, status } = box.plan();
  expect([status, hosts.open]).toEqual([0, ['api.shop.example', 'db.shop.example']]);
  for (const said of [stderr, box.devops(['doctor', '--agent', 'claude']).stdout]) {
    expect(said).toMatch(/path of api\.shop\.example\/v1 .*all of api\.shop\.example for uploads/);
    expect(said).toContain('all of npm.shop.example for reading');
    expect(said).not.toContain('db.shop.example');
  }
});

test.each([
  ['hosts: [*.shop.example]', 'line 1: a value that starts with * needs quotes'],
  ['hosts:\r\n  - a.example\r\n  - *', 'line 3: a value that starts with * needs quotes'],
  ['ports: [3000-3010]', 'list each port'],
  ['ports: 3000..3010', 'list each port'],
])('a slip names its fix: %j', (text, fix) => {
  expect(() => parsed(text)).toThrow(fix);
});

test('a real alias still works', () => {
  expect(parsed('hosts: &ours [a.example]\nregistries: *ours').registries).toEqual(['a.example']);
});

test.each([
  ['a.example:443', ['registries: ["=a.example"]', 'hosts: ["=a.example"]']],
  ['a.example:22', ['hosts: ["=a.example:22"]']],
])('reading is offered first, where it may do: %s', (address, lines) => {
  const refused = accessTo(targetOf(address, 0), { open: [], read: [], denied: [] });
  expect(explain(refused, 'c.yml').match(/\w+: \[.*?\]/g)).toEqual(lines);
});

test.each([
  ['Error: getaddrinfo EAI_AGAIN api.shop.example', 1],
  ['error: could not lock config file /my shop/.git/config: Read-only file system', 1],
  ["fatal: Unable to create '.git/index.lock': File exists", 0],
  ['error: could not lock config file settings.ini: File exists', 0],
])('only what the sandbox causes gets a hint: %s', (output, count) => {
  expect(fixedHints(output)).toHaveLength(count);
});

test.each([
  [{ SANDBOX_RUNTIME: '1' }, '1'],
  [{ SANDBOX_RUNTIME: '1', NODE_USE_ENV_PROXY: '0' }, '0'],
  [{}, ''],
])('Node is told of the proxy inside the sandbox only: %j', (env, value) => {
  const script = '. hooks/confined/prelude.sh; printf %s "$NODE_USE_ENV_PROXY"';
  const options = { cwd: PACKAGE, env: { DEVOPS_SCRATCH: '/none', ...env }, encoding: 'utf8' };
  expect(execFileSync('/bin/sh', ['-c', script], options)).toBe(value);
});
